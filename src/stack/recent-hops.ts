import type { Address } from '../wire/address.ts';
import type { NextHop } from './routes.ts';

const SLOTS = 64;

interface RecentHop extends NextHop {
  readonly destination: Address;
  readonly flowHash: number;
}

/**
 * The next hops of the flows that a router forwarded of late. In a large network, the routes that a packet needs are
 * seldom in the processor's caches, and finding one takes a dozen waits for memory.
 */
export class RecentHops {
  private readonly slots = Array<RecentHop | undefined>(SLOTS).fill(undefined);

  get(destination: Address, flowHash: number): NextHop | undefined {
    const hop = this.slots[slotOf(flowHash)];
    return hop?.flowHash === flowHash && hop.destination === destination ? hop : undefined;
  }

  set(destination: Address, flowHash: number, { via, iface }: NextHop): void {
    this.slots[slotOf(flowHash)] = { via, iface, destination, flowHash };
  }
}

function slotOf(flowHash: number): number {
  return flowHash & (SLOTS - 1);
}
