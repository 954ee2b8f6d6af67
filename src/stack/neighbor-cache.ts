import { LINK_DOWN } from '../net/drops.ts';
import type { Frame } from '../net/frame.ts';
import type { Timer } from '../sim/scope.ts';
import { type Nanos, SECOND } from '../sim/time.ts';
import type { Address } from '../wire/address.ts';
import { ETHERTYPE_IPV4, ETHERTYPE_IPV6, type Mac } from '../wire/ethernet.ts';
import { holdsIpv6 } from '../wire/ipv6.ts';
import type { Device } from './devices/device.ts';
import type { NeighborEvents } from './events.ts';
import type { Kernel } from './kernel.ts';

// Linux's defaults, near enough.
const REACHABLE_TIME: Nanos = 30 * SECOND;
const EXPIRY: Nanos = 300 * SECOND;
const RETRY_INTERVAL: Nanos = SECOND;
const ATTEMPTS = 3;
export const NEIGHBOR_PATIENCE: Nanos = ATTEMPTS * RETRY_INTERVAL;
const MAX_WAITING = 256;

/** A permanent entry counts as confirmed for ever. */
const ALWAYS: Nanos = Infinity;

/** RFC 4861 §7.3.2. A stale entry is still used: at first with a `delay`, and then with a `probe` to confirm it. */
export type NeighborState = 'incomplete' | 'reachable' | 'stale' | 'delay' | 'probe' | 'permanent';

export interface Neighbor<Kind extends Address> {
  readonly address: Kind;
  mac: Mac | undefined;
  confirmedAt: Nanos;
  /** When its MAC address was last given, whether or not that confirmed it. */
  heardAt: Nanos;
  /** Only IPv6 says. */
  isRouter: boolean;
  query: { timer: Timer; attempts: number; waiting: Frame[] } | undefined;
}

export interface NeighborEntry<Kind extends Address = Address> {
  readonly address: Kind;
  readonly mac: Mac | undefined;
  readonly state: NeighborState;
  readonly age: Nanos;
  readonly isRouter: boolean;
}

function traceOf(address: Address): number {
  return typeof address === 'number' ? 1 << (address & 31) : 1;
}

/** One interface's neighbours of one family. ARP and neighbour discovery differ only in how they ask and hear. */
export abstract class NeighborCache<Kind extends Address> {
  reachableTime = REACHABLE_TIME;
  retryInterval = RETRY_INTERVAL;
  protected readonly neighbors = new Map<Kind, Neighbor<Kind>>();
  /** Whom the last packet went to. Most links have one neighbour, so this saves most look-ups. */
  private latest: Neighbor<Kind> | undefined = undefined;
  /** A bit for each IPv4 neighbour that it has ever had, by the address's last bits. It spares most look-ups of others. */
  private traces = 0;

  constructor(
    protected readonly kernel: Kernel,
    protected readonly iface: Device,
    private readonly events: NeighborEvents,
    /** How long a stale entry is used before it is probed. */
    private readonly probeDelay: Nanos,
  ) {}

  /** Sends an IP packet to a neighbour, once its MAC address is known. */
  send(frame: Frame, address: Kind): void {
    if (this.latest?.address !== address) this.latest = this.neighbors.get(address);
    const neighbor = this.latest;
    if (neighbor && this.kernel.sim.now - neighbor.confirmedAt < this.reachableTime) {
      this.pass(frame, neighbor.mac!);
    } else {
      this.sendUnconfirmed(frame, address, neighbor);
    }
  }

  macOf(address: Kind): Mac | undefined {
    return this.neighbors.get(address)?.mac;
  }

  /** Permanent entries stay, unless the device is set down. */
  flush(): void {
    for (const { address, confirmedAt } of this.neighbors.values())
      if (confirmedAt !== ALWAYS || !this.iface.enabled) this.forget(address);
  }

  forget(address: Kind): void {
    const query = this.neighbors.get(address)?.query;
    query?.timer.stop();
    for (const frame of query?.waiting ?? []) this.kernel.drop(frame, LINK_DOWN, this.iface.name);
    this.neighbors.delete(address);
    this.latest = undefined;
  }

  /** Sets an entry by hand. A permanent one never expires, and no packet changes it. */
  enter(address: Kind, mac: Mac, permanent: boolean): void {
    const neighbor = this.neighbors.get(address) ?? this.add(address);
    neighbor.confirmedAt = -Infinity;
    this.learn(address, mac);
    if (permanent) neighbor.confirmedAt = ALWAYS;
  }

  entries(): NeighborEntry<Kind>[] {
    return [...this.neighbors.keys()].flatMap((address) => this.entry(address) ?? []);
  }

  entry(address: Kind): NeighborEntry<Kind> | undefined {
    const neighbor = this.neighbors.get(address);
    if (!neighbor || this.hasExpired(neighbor)) return undefined;
    return {
      address,
      mac: neighbor.mac,
      state: this.stateOf(neighbor),
      age: neighbor.confirmedAt === ALWAYS ? 0 : this.kernel.sim.now - neighbor.heardAt,
      isRouter: neighbor.isRouter,
    };
  }

  /** Asks who has the address: everyone, or the one whose MAC address is known. */
  protected abstract solicit(neighbor: Neighbor<Kind>): void;

  protected knows(address: Kind): boolean {
    return (this.traces & traceOf(address)) !== 0 && this.neighbors.has(address);
  }

  /** It never answered. */
  protected lost(_address: Kind): void {}

  /** An entry that is not `confirmed` starts stale. */
  protected learn(address: Kind, mac: Mac, confirmed = true): void {
    const neighbor = this.neighbors.get(address) ?? this.add(address);
    if (neighbor.confirmedAt === ALWAYS) return;
    const { query } = neighbor;
    if (neighbor.mac !== mac) this.kernel.emit(this.events.learned, { address, mac });
    neighbor.mac = mac;
    neighbor.heardAt = this.kernel.sim.now;
    neighbor.confirmedAt = this.kernel.sim.now - (confirmed ? 0 : this.reachableTime);
    neighbor.query = undefined;
    query?.timer.stop();
    for (const frame of query?.waiting ?? []) this.pass(frame, mac);
  }

  protected stateOf(neighbor: Neighbor<Kind>): NeighborState {
    const { confirmedAt, query, mac } = neighbor;
    if (confirmedAt === ALWAYS) return 'permanent';
    if (!query) return this.ageOf(neighbor) < this.reachableTime ? 'reachable' : 'stale';
    if (mac === undefined) return 'incomplete';
    return query.attempts === 0 ? 'delay' : 'probe';
  }

  /** An IPv4 packet may have an IPv6 next hop (RFC 8950), so the packet says what it is. */
  private pass(frame: Frame, mac: Mac): void {
    this.iface.transmit(frame, mac, holdsIpv6(frame.bytes) ? ETHERTYPE_IPV6 : ETHERTYPE_IPV4);
  }

  private ageOf(neighbor: Neighbor<Kind>): Nanos {
    return Math.max(0, this.kernel.sim.now - neighbor.confirmedAt);
  }

  private hasExpired(neighbor: Neighbor<Kind>): boolean {
    return !neighbor.query && this.ageOf(neighbor) >= Math.max(EXPIRY, this.reachableTime);
  }

  protected sendUnconfirmed(frame: Frame, address: Kind, known: Neighbor<Kind> | undefined): void {
    if (!this.iface.up) return this.kernel.drop(frame, LINK_DOWN, this.iface.name);
    if (!this.iface.link.resolvesNeighbors) return this.pass(frame, this.iface.mac);
    const neighbor = known && !this.hasExpired(known) ? known : this.add(address);
    const isNew = !neighbor.query;
    const query = (neighbor.query ??= {
      timer: this.kernel.scope.timer(this.events.timer, () => this.ask(neighbor)),
      attempts: 0,
      waiting: [],
    });
    if (neighbor.mac === undefined) {
      if (query.waiting.length < MAX_WAITING) query.waiting.push(frame);
      else this.kernel.drop(frame, this.events.queueFull, address);
      if (isNew) this.ask(neighbor);
      return;
    }
    if (isNew && this.probeDelay > 0) query.timer.restart(this.probeDelay);
    else if (isNew) this.ask(neighbor);
    this.pass(frame, neighbor.mac);
  }

  private add(address: Kind): Neighbor<Kind> {
    const neighbor = {
      address,
      mac: undefined,
      confirmedAt: -Infinity,
      heardAt: -Infinity,
      isRouter: false,
      query: undefined,
    };
    this.neighbors.set(address, neighbor);
    this.traces |= traceOf(address);
    this.latest = neighbor;
    return neighbor;
  }

  private ask(neighbor: Neighbor<Kind>): void {
    const { address } = neighbor;
    const query = neighbor.query!;
    if (query.attempts++ < ATTEMPTS) {
      this.solicit(neighbor);
      query.timer.restart(this.retryInterval);
      return;
    }
    this.neighbors.delete(address);
    this.latest = undefined;
    for (const frame of query.waiting) {
      this.kernel.drop(frame, this.events.noAnswer, { address, dev: this.iface.name });
      this.kernel.icmp.sendError(frame, 'host unreachable');
    }
    this.lost(address);
  }
}
