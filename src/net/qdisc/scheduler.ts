import { isDeepStrictEqual } from 'node:util';
import { NOT_QUEUED, type Task } from '../../sim/queue.ts';
import type { Nanos } from '../../sim/time.ts';
import type { Frame } from '../frame.ts';
import type { Network } from '../network.ts';
import { Codel } from './codel.ts';
import { FLUSHED, REPLACED } from './drops.ts';
import { DropTail } from './fifo.ts';
import { FqCodel } from './fq-codel.ts';
import { Htb } from './htb.ts';
import { Netem } from './netem.ts';
import { Priority } from './prio.ts';
import type { Qdisc, Site } from './qdisc.ts';
import { Red } from './red.ts';
import { childrenOf, type QdiscSettings } from './settings.ts';
import { TokenBucket } from './tbf.ts';

/** What a queue feeds. */
export interface Outlet {
  /** When it can take another frame. */
  readonly freeAt: Nanos;
  transmit(frame: Frame): void;
}

/** A discipline, and the place at which its drops count: a segment, or a node and its device. */
export interface Installed extends Pick<Site, 'place' | 'dev'> {
  readonly settings: QdiscSettings;
}

function create(settings: QdiscSettings, site: Site, parent: Qdisc | undefined): Qdisc {
  switch (settings.kind) {
    case 'fifo':
      return new DropTail(settings, site, parent);
    case 'red':
      return new Red(settings, site, parent);
    case 'codel':
      return new Codel(settings, site, parent);
    case 'fq_codel':
      return new FqCodel(settings, site, parent);
    case 'tbf':
      return new TokenBucket(settings, site, parent);
    case 'prio':
      return new Priority(settings, site, parent);
    case 'htb':
      return new Htb(settings, site, parent);
    case 'netem':
      return new Netem(settings, site, parent);
  }
}

/** netem holds its own packets; the others keep theirs in inner queues, which are plain unless they were chosen. */
function innerQueues(settings: QdiscSettings, old: readonly Qdisc[]): readonly QdiscSettings[] {
  const { kind, limit, inBytes } = settings;
  const children = childrenOf(settings);
  if (kind === 'netem') return children.filter((child) => child !== undefined);
  const wanted = { kind: 'fifo', limit, inBytes } as const;
  // The same object as before lets `reshape` pass over a thousand classes quickly.
  const inUse = old.find((each) => each.settings.handle === undefined)?.settings;
  const plain = isDeepStrictEqual(inUse, wanted) ? inUse! : wanted;
  return children.map((child) => child ?? plain);
}

/** A queue that stays of its kind keeps its frames and its counts. */
function reshape(old: Qdisc | undefined, settings: QdiscSettings, site: Site, parent?: Qdisc): Qdisc {
  if (old?.settings === settings) return old;
  const isKept = old?.settings.kind === settings.kind && old.settings.handle === settings.handle;
  if (!isKept) old?.flush(REPLACED);
  const qdisc = isKept ? old : create(settings, site, parent);
  if (!isKept || !isDeepStrictEqual(qdisc.settings, settings)) {
    qdisc.settings = settings;
    qdisc.changed();
  }
  const inner = innerQueues(settings, qdisc.children);
  for (const gone of qdisc.children.slice(inner.length)) gone.flush(REPLACED);
  qdisc.children = inner.map((child, index) => reshape(qdisc.children.at(index), child, site, qdisc));
  return qdisc;
}

/** Takes frames out of a tree of queues whenever their outlet is free. */
export class Scheduler implements Task {
  queueIndex = NOT_QUEUED;
  root: Qdisc;

  constructor(
    settings: QdiscSettings,
    readonly site: Site,
    private readonly outlet: Outlet,
  ) {
    this.root = reshape(undefined, settings, site);
  }

  enqueue(frame: Frame): void {
    this.root.enqueue({ frame, since: this.site.network.sim.now });
    this.fire();
  }

  configure(settings: QdiscSettings): void {
    this.root = reshape(this.root, settings, this.site);
    // Not at once, since a node may be in the middle of changing.
    this.wakeAt(this.site.network.sim.now);
  }

  /** Loses all that waits. */
  flush(reason = FLUSHED): void {
    this.root.flush(reason);
    this.site.network.sim.queue.cancel(this);
  }

  fire(): void {
    const { outlet } = this;
    const { network } = this.site;
    const { now } = network.sim;
    while (outlet.freeAt <= now) {
      const packet = this.root.dequeue();
      if (!packet) return this.wakeAt(this.root.readyAt);
      if (network.waited.heard) network.waited.emit(packet.frame, packet.since, now);
      outlet.transmit(packet.frame);
    }
    this.wakeAt(outlet.freeAt);
  }

  private wakeAt(time: Nanos): void {
    const { queue } = this.site.network.sim;
    if (time === Infinity) queue.cancel(this);
    else if (queue.timeOf(this) !== time) queue.schedule(this, time);
  }
}

/** The scheduler for what is wanted, which is the old one if it can be. `name` decides its random numbers. */
export function reschedule(
  old: Scheduler | undefined,
  wanted: Installed | undefined,
  network: Network,
  name: string,
  outlet: Outlet,
): Scheduler | undefined {
  if (old && wanted && old.site.dev === wanted.dev) {
    old.configure(wanted.settings);
    return old;
  }
  old?.flush(REPLACED);
  if (!wanted) return undefined;
  const { settings, place, dev } = wanted;
  // With the time in its name, a queue that is put back does not repeat its luck.
  const random = network.sim.random(`qdisc/${name}/${network.sim.now}`);
  return new Scheduler(settings, { network, place, dev, random }, outlet);
}
