import { LINK_LOAD } from '../../feature/cue.ts';
import type { Mark, Overlay } from '../../feature/feature.ts';
import type { World } from '../../feature/world.ts';
import type { Port } from '../../net/port.ts';
import type { Segment } from '../../net/segment.ts';
import { MILLISECOND, type Nanos, SECOND } from '../../sim/time.ts';
import { formatAmount } from '../../text/plot.ts';

export const BUCKET: Nanos = 250 * MILLISECOND;
const KEPT_BUCKETS = 120;
const BUCKETS_A_SECOND = SECOND / BUCKET;

export function formatRate(bitsPerSecond: number): string {
  return `${formatAmount(bitsPerSecond)}bps`;
}

/** How much each segment has carried of late, in both directions together. */
export class Traffic {
  /** Bytes, by the bucket of time in which they were sent. */
  private readonly buckets = new Map<Segment, Map<number, number>>();
  /** When each port last sent a frame or took one in. */
  private readonly usedAt = new Map<Port, Nanos>();

  constructor(private readonly world: World) {
    for (const signal of [world.network.sent, world.network.received])
      signal.on(world.scope, (_, port) => void this.usedAt.set(port, world.sim.now));
    world.network.sent.on(world.scope, ({ bytes }, { segment }) => {
      if (!this.buckets.has(segment)) this.buckets.set(segment, new Map());
      const buckets = this.buckets.get(segment)!;
      const bucket = Math.floor(world.sim.now / BUCKET);
      buckets.set(bucket, (buckets.get(bucket) ?? 0) + bytes.length);
      if (buckets.size > KEPT_BUCKETS) buckets.delete(buckets.keys().next().value!);
    });
  }

  /** Bits a second in the latest buckets, of which the last is still filling. */
  rates(segment: Segment, count: number): number[] {
    const length = Math.min(count, KEPT_BUCKETS);
    const first = Math.floor(this.world.sim.now / BUCKET) - length + 1;
    const buckets = this.buckets.get(segment);
    return Array.from({ length }, (_, index) => (buckets?.get(first + index) ?? 0) * 8 * BUCKETS_A_SECOND);
  }

  /** Bits a second, over the last second or a little more. */
  rate(segment: Segment): number {
    const { now } = this.world.sim;
    const buckets = this.buckets.get(segment);
    let bytes = 0;
    for (let back = 0; back <= BUCKETS_A_SECOND; back++)
      bytes += buckets?.get(Math.floor(now / BUCKET) - back) ?? 0;
    return now === 0 ? 0 : (8 * bytes * SECOND) / Math.min(now, SECOND + (now % BUCKET));
  }

  overlay(): Overlay {
    const markOf = (segment: Segment): Mark => {
      const rate = this.rate(segment);
      const share = rate / segment.medium.bandwidth;
      const group = share < 0.1 ? 'under 10%' : share < 0.7 ? '10 to 70%' : 'over 70%';
      const since = this.world.sim.now - SECOND - BUCKET;
      const busy = segment.ports.filter((port) => (this.usedAt.get(port) ?? -Infinity) > since);
      return { label: formatRate(rate), group, members: busy.map(({ node }) => node) };
    };
    return {
      name: LINK_LOAD,
      applies: () => true,
      marks: ({ segments }) => ({
        segments: new Map(
          [...segments.values()]
            .filter((segment) => this.rate(segment) > 0)
            .map((segment) => [segment.name, markOf(segment)]),
        ),
      }),
    };
  }
}
