import type { World } from '../../feature/world.ts';
import type { Segment } from '../../net/segment.ts';
import { MILLISECOND, type Nanos } from '../../sim/time.ts';
import type { Point } from '../../text/grid.ts';

const MOST_POINTS = 1000;
const MOST_CHARTS = 200;
const MOST_LINES = 12;
/** A LAN's queues are many, so they are not counted for every frame. */
const QUEUE_INTERVAL: Nanos = MILLISECOND;

/** Values over time. When there are too many, they are thinned out evenly, and the latest is always kept. */
export class Line {
  points: Point[] = [];
  private spacing: Nanos = 0;

  add(time: Nanos, value: number): void {
    const { points } = this;
    if (points.length > 1 && points.at(-1)!.x - points.at(-2)!.x < this.spacing) points.pop();
    points.push({ x: time, y: value });
    if (points.length <= MOST_POINTS) return;
    this.spacing = Math.max(1, (2 * (time - points[0].x)) / MOST_POINTS);
    this.points = [];
    for (const { x, y } of points) this.add(x, y);
  }
}

/** What can be plotted: the samples that events offer, and the queues and clocks. */
export class Charts {
  readonly byTitle = new Map<string, Map<string, Line>>();
  private readonly queues = new Map<Segment, { sampledAt: Nanos; used: boolean }>();
  private readonly wrongClocks = new Set<string>();

  constructor(private readonly world: World) {
    const { sim, network, scope } = world;
    sim.trace.all.on(scope, ({ place, type, data }) => {
      for (const { chart, line, value } of type.samples?.(data) ?? []) {
        if (value !== undefined)
          this.add(line === undefined ? chart : `${place}: ${chart}`, line ?? place, value);
      }
      this.sampleClock(place);
    });
    network.sent.on(scope, (_, port) => {
      this.sampleQueue(port.segment);
      this.sampleClock(port.node);
    });
  }

  /** Clocks drift while nothing happens. */
  sampleClocks(): void {
    for (const name of this.world.nodes.keys()) this.sampleClock(name);
  }

  private sampleClock(place: string): void {
    const error = this.world.nodes.get(place)?.machine.clock.error;
    if (error) this.wrongClocks.add(place);
    if (this.wrongClocks.has(place)) this.add('clock error (ms)', place, error! / MILLISECOND);
  }

  private sampleQueue(segment: Segment): void {
    const { now } = this.world.sim;
    const last = this.queues.get(segment);
    if (last && now - last.sampledAt < QUEUE_INTERVAL) return;
    const { queued } = segment;
    const used = queued > 0 || last?.used === true;
    this.queues.set(segment, { sampledAt: now, used });
    if (used) this.add(`${segment.name}: queue (packets)`, 'waiting', queued);
  }

  private add(title: string, name: string, value: number): void {
    const { byTitle } = this;
    if (!byTitle.has(title)) {
      if (byTitle.size === MOST_CHARTS) byTitle.delete(this.thinnest());
      byTitle.set(title, new Map());
    }
    const lines = byTitle.get(title)!;
    if (!lines.has(name) && lines.size < MOST_LINES) lines.set(name, new Line());
    lines.get(name)?.add(this.world.sim.now, value);
  }

  /** Many short connections must not push out the one long transfer. */
  private thinnest(): string {
    let [thinnest, fewest] = ['', Infinity];
    for (const [title, [[, { points }]]] of this.byTitle) {
      if (points.length < fewest) [thinnest, fewest] = [title, points.length];
    }
    return thinnest;
  }
}
