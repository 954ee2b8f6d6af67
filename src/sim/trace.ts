import { Fifo } from './fifo.ts';
import type { Scope } from './scope.ts';
import { Signal } from './signal.ts';
import type { Nanos } from './time.ts';

/** One kind of thing that happens. Its data is put into words only when someone looks. */
export interface EventType<Data = unknown> {
  /** The feature that it belongs to, such as `ospf`. */
  readonly topic: string;
  readonly name: string;
  /**
   * A `failure`, such as a program that throws, fails the run.
   * A `detail` is frequent: it goes to listeners only, and is not kept for `show log`.
   */
  readonly level: 'failure' | 'warning' | 'info' | 'detail';
  describe(data: Data): string;
  /** Numbers for the dashboard to plot over time. */
  samples?(data: Data): readonly Sample[];
}

/** A point on a line of a chart. */
export interface Sample {
  /** With its unit, as in `window (bytes)`. */
  readonly chart: string;
  /** Without it, the chart is shared, with a line for each place; with it, each place has its own chart. */
  readonly line?: string;
  /** All places put their named lines on one chart. */
  readonly shared?: boolean;
  readonly value: number | undefined;
}

export interface TraceEvent<Data = unknown> {
  readonly time: Nanos;
  /** Counts up through the run, so it orders the events of one instant. */
  readonly sequence: number;
  /** The node, or the segment, where it happened. */
  readonly place: string;
  readonly type: EventType<Data>;
  readonly data: Data;
}

/** Makes the event types of a topic: `const event = eventsOf('arp')`, then `event('conflict', describe)`. */
export function eventsOf(topic: string) {
  return <Data = void>(
    name: string,
    describe: (data: Data) => string,
    level: EventType['level'] = 'info',
  ): EventType<Data> => ({ topic, name, level, describe });
}

export function describeEvent(event: TraceEvent): string {
  return event.type.describe(event.data);
}

const LOG_ENTRIES_PER_PLACE = 1000;

function append(log: Fifo<TraceEvent>, event: TraceEvent): void {
  if (log.length === LOG_ENTRIES_PER_PLACE) log.shift();
  log.push(event);
}

/** The events of a run. Nodes write to it; only those who watch from outside read it. */
export class Trace {
  readonly all = new Signal<[TraceEvent]>();
  readonly failed = new Signal<[TraceEvent]>();
  private readonly byType = new Map<EventType, Signal<[TraceEvent]>>();
  private readonly logs = new Map<string, Fifo<TraceEvent>>();
  private readonly ofAll = new Fifo<TraceEvent>();
  private sequence = 0;

  constructor(private readonly clock: { readonly now: Nanos }) {}

  on<Data>(scope: Scope, type: EventType<Data>, listener: (event: TraceEvent<Data>) => void): void {
    const signal = this.byType.get(type) ?? new Signal();
    this.byType.set(type, signal);
    signal.on(scope, listener as (event: TraceEvent) => void);
  }

  /** Whether an event of this type would be seen. Ask before gathering costly data for a `detail`. */
  wants(type: EventType): boolean {
    return type.level !== 'detail' || this.all.heard || this.byType.get(type)?.heard === true;
  }

  /** `data` must not change afterwards. */
  emit<Data>(place: string, type: EventType<Data>, data: Data): void {
    if (!this.wants(type)) return;
    const event: TraceEvent = { time: this.clock.now, sequence: this.sequence++, place, type, data };
    if (type.level !== 'detail') this.keep(event);
    this.byType.get(type)?.emit(event);
    this.all.emit(event);
    if (type.level === 'failure') this.failed.emit(event);
  }

  /** The latest events of one place, or of all, oldest first. */
  log(place?: string): TraceEvent[] {
    if (place !== undefined) return [...(this.logs.get(place) ?? [])];
    return [...this.logs.values()].flatMap((log) => [...log]).sort((a, b) => a.sequence - b.sequence);
  }

  /** As `log()`, but only as many as one place keeps. Its cost does not grow with the lab. */
  latest(): TraceEvent[] {
    return [...this.ofAll];
  }

  private keep(event: TraceEvent): void {
    const log = this.logs.get(event.place) ?? new Fifo();
    this.logs.set(event.place, log);
    append(log, event);
    append(this.ofAll, event);
  }
}
