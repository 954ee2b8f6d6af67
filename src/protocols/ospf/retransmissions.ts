// The LSAs that a neighbour has yet to acknowledge (RFC 2328 §13.6).
import type { Timer } from '../../sim/scope.ts';
import { SECOND } from '../../sim/time.ts';
import { FLOOD_BURST, FLOOD_PACING, RXMT_INTERVAL } from './constants.ts';
import type { Entry } from './entry.ts';
import type { Neighbor } from './neighbor.ts';

/** Marks an LSA that still waits in the interface's outbox. */
const UNSENT = -1;

export class Retransmissions {
  /** When each is due again, in whole seconds: millions of these may be held, and small integers are not boxed. */
  private readonly due = new Map<Entry, number>();
  private readonly timer: Timer;

  constructor(private readonly neighbor: Neighbor) {
    this.timer = neighbor.iface.router.scope.timer('ospf retransmission', () => this.retransmit());
  }

  get size(): number {
    return this.due.size;
  }

  has(entry: Entry): boolean {
    return this.due.has(entry);
  }

  isUnsent(entry: Entry): boolean {
    return this.due.get(entry) === UNSENT;
  }

  addUnsent(entry: Entry): void {
    this.due.set(entry, UNSENT);
  }

  /** Sends the LSA after RxmtInterval, unless it is acknowledged by then. */
  add(entry: Entry): void {
    this.due.set(entry, Math.round((this.neighbor.iface.router.now + RXMT_INTERVAL) / SECOND));
    this.timer.start(RXMT_INTERVAL);
  }

  delete(entry: Entry): boolean {
    return this.due.delete(entry);
  }

  clear(): void {
    this.due.clear();
    this.timer.stop();
  }

  private retransmit(): void {
    const { iface, address } = this.neighbor;
    const { now } = iface.router;
    const second = Math.round(now / SECOND);
    const late: Entry[] = [];
    let next = Infinity;
    for (const [entry, due] of this.due) {
      if (due > second) next = Math.min(next, due);
      else if (due !== UNSENT) late.push(entry);
    }
    const sent = iface.outbox.sendUpdates(address, late, FLOOD_BURST);
    for (const entry of late.slice(0, sent)) this.add(entry);
    if (sent < late.length) this.timer.restart(FLOOD_PACING);
    else if (next < Infinity) this.timer.restart(next * SECOND - now);
  }
}
