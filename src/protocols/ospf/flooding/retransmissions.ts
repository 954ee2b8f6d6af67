// The LSAs that a neighbour has yet to acknowledge (RFC 2328 §13.6).
import type { Timer } from '../../../sim/scope.ts';
import { FLOOD_BURST, FLOOD_PACING } from '../constants.ts';
import type { Entry } from './entry.ts';
import type { Neighbor } from '../neighbors/neighbor.ts';

const NOT_LISTED = 0;
/** Enough for a small network, since each new array costs a call to the allocator. */
const FEWEST_SLOTS = 64;
const EMPTY = new Float64Array(0);

export class Retransmissions {
  size = 0;
  /** When each LSA is due to be sent again, by its slot. A large flood lists millions, so none allocates. */
  private dueTimes = EMPTY;
  private readonly timer: Timer;

  constructor(private readonly neighbor: Neighbor) {
    this.timer = neighbor.iface.router.scope.timer('ospf retransmission', () => this.retransmit());
  }

  has({ slot }: Entry): boolean {
    return slot >= 0 && slot < this.dueTimes.length && this.dueTimes[slot] !== NOT_LISTED;
  }

  /** Sends the LSA after RxmtInterval, unless it is acknowledged by then. */
  add(entry: Entry): void {
    if (!this.has(entry)) this.size++;
    if (entry.slot >= this.dueTimes.length) {
      const larger = new Float64Array(Math.max(FEWEST_SLOTS, 2 * (entry.slot + 1)));
      larger.set(this.dueTimes);
      this.dueTimes = larger;
    }
    const { router, config } = this.neighbor.iface;
    this.dueTimes[entry.slot] = router.now + config.retransmit;
    this.timer.start(config.retransmit);
  }

  delete(entry: Entry): boolean {
    if (!this.has(entry)) return false;
    this.dueTimes[entry.slot] = NOT_LISTED;
    this.size--;
    return true;
  }

  clear(): void {
    this.size = 0;
    this.dueTimes = EMPTY;
    this.timer.stop();
  }

  private retransmit(): void {
    if (this.size === 0) return this.clear();
    const { iface, address } = this.neighbor;
    const { now, slots } = iface.router;
    const late: Entry[] = [];
    let next = now + iface.config.retransmit;
    this.dueTimes.forEach((due, slot) => {
      if (due > now) next = Math.min(next, due);
      else if (due !== NOT_LISTED) late.push(slots.at(slot));
    });
    const sent = iface.outbox.sendUpdates(address, late, FLOOD_BURST);
    for (const entry of late.slice(0, sent)) this.add(entry);
    this.timer.restart(sent < late.length ? FLOOD_PACING : Math.max(FLOOD_PACING, next - now));
  }
}
