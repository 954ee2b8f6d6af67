import { groupBy } from '../../sim/group-by.ts';
import type { Random } from '../../sim/random.ts';
import type { Scope } from '../../sim/scope.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import type { Mac } from '../../wire/ethernet.ts';
import {
  ALL_ROUTERS,
  eui64Address,
  type Ipv6,
  type Ipv6Prefix,
  isLinkLocal,
  LINK_LOCAL_PREFIX,
  solicitedNodeOf,
} from '../../wire/ipv6-address.ts';
import { IPV6_MIN_MTU } from '../../wire/ipv6.ts';
import type { Assigned, Device } from '../devices/device.ts';
import type { Kernel } from '../kernel.ts';
import { CONNECTED } from '../routes.ts';
import { DUPLICATE_ADDRESS } from './events.ts';
import { MulticastListener } from './listener.ts';
import { NeighborDiscovery } from './neighbors.ts';
import { OwnAddress } from './own-address.ts';
import { RouterDiscovery } from './router-discovery.ts';

/** The first probe waits up to this long, so that nodes that start together do not all ask at once (RFC 4862 §5.4.2). */
const MAX_PROBE_DELAY: Nanos = SECOND;
const NO_SUBNETS: ReadonlySet<Ipv6Prefix> = new Set();

/** IPv6 on one device: its addresses through their lives (RFC 4862), and what it knows of its link. */
export class Ipv6Interface {
  /** In the order in which they came. A change is told by `Kernel.interfaceChanged`. */
  addresses: readonly OwnAddress[] = [];
  /** The prefixes that are on the link, from addresses and from routers. The link-local one is not among them. */
  subnets: readonly Ipv6Prefix[] = [];
  /** The device's, unless a router or a switch has lowered it. */
  mtu: number;
  readonly neighbors: NeighborDiscovery;
  /** These two last for as long as the link is up. */
  discovery: RouterDiscovery | undefined = undefined;
  listener: MulticastListener | undefined = undefined;
  readonly random: Random;
  private readonly scope: Scope;
  private session: Scope | undefined = undefined;
  private asRouter: Scope | undefined = undefined;
  private sessionMac: Mac = 0;
  /** The addresses that the kernel counts as its own on this device's behalf. */
  private owned: readonly Ipv6[] = [];
  /** The subnets that the kernel routes to it: none while it is down. */
  private connected: ReadonlySet<Ipv6Prefix> = NO_SUBNETS;

  constructor(
    private readonly kernel: Kernel,
    readonly device: Device,
    given: readonly Assigned<Ipv6>[],
  ) {
    this.scope = kernel.scope.child();
    this.random = kernel.random(`ipv6/${device.name}`);
    this.mtu = device.mtu;
    this.neighbors = new NeighborDiscovery(kernel, this);
    for (const own of given) this.add(own, 'given');
  }

  /** The link-local address to speak from, once one is usable. */
  get linkLocal(): Ipv6 | undefined {
    return this.addresses.find((own) => own.usable && isLinkLocal(own.address))?.address;
  }

  /** Its other usable addresses. */
  get globals(): OwnAddress[] {
    return this.addresses.filter((own) => own.usable && !isLinkLocal(own.address));
  }

  get hopLimit(): number {
    return this.discovery?.hopLimit ?? this.device.tuning.ipv6.hopLimit;
  }

  /** In any state. */
  find(address: Ipv6): OwnAddress | undefined {
    return this.addresses.find((own) => own.address === address);
  }

  owns(address: Ipv6): boolean {
    return this.owned.includes(address);
  }

  isOn(subnet: Ipv6Prefix): boolean {
    return this.connected.has(subnet);
  }

  /** Starts afresh when the link comes up, or its MAC address changes. */
  follow(): void {
    const { device } = this;
    if (this.session && (!device.up || device.mac !== this.sessionMac)) this.stop();
    const starts = device.up && !this.session;
    if (starts) this.start();
    const { isRouter } = device.tuning.ipv6;
    if (isRouter && !this.asRouter?.open) device.join((this.asRouter = this.scope.child()), ALL_ROUTERS);
    if (!isRouter) this.asRouter?.close();
    this.discovery?.follow();
    this.publish(starts);
  }

  /** Makes its given addresses these. */
  give(given: readonly Assigned<Ipv6>[]): void {
    const wanted = groupBy(given, ({ address }) => address);
    const stays = ({ address, origin, length, unrouted }: OwnAddress): boolean =>
      origin === 'given'
        ? (wanted.get(address) ?? []).some((each) => each.length === length && each.unrouted === unrouted)
        : !wanted.has(address);
    this.remove((own) => !stays(own));
    for (const { address } of this.addresses) wanted.delete(address);
    for (const [own] of wanted.values()) this.add(own, 'given');
    this.publish(true);
  }

  /** Call `publish` afterwards, as after `remove`. */
  add(assigned: Assigned<Ipv6>, origin: OwnAddress['origin']): OwnAddress {
    const own = new OwnAddress(assigned, origin, this.scope.child());
    this.addresses = [...this.addresses, own];
    if (this.device.index > 0) this.device.join(own.scope, solicitedNodeOf(own.address));
    this.claim(own);
    return own;
  }

  remove(isGone: (own: OwnAddress) => boolean): void {
    for (const own of this.addresses.filter(isGone)) own.scope.close();
    this.addresses = this.addresses.filter((own) => own.scope.open);
  }

  /** Another node has the address, or wants it. Only an address that is still being checked yields (§5.4.5). */
  contest(own: OwnAddress, mac: Mac): void {
    if (own.standing === 'duplicate') return;
    this.kernel.emit(DUPLICATE_ADDRESS, { address: own.address, mac, dev: this.device.name });
    if (own.standing === 'preferred') return;
    own.check?.stop();
    own.standing = 'duplicate';
    this.publish(true);
  }

  /** Brings the kernel's addresses and routes in line, and tells the daemons if there is news. */
  publish(isNews: boolean): void {
    const { kernel, device, owned, connected } = this;
    const least = Math.min(device.mtu, device.tuning.ipv6.mtu, this.discovery?.mtu ?? Infinity);
    this.mtu = Math.max(IPV6_MIN_MTU, least);
    this.owned = this.addresses.filter((own) => own.usable).map(({ address }) => address);
    kernel.ipv6.output.forgetSources();
    for (const address of owned) kernel.countAddress(address, -1);
    for (const address of this.owned) kernel.countAddress(address, 1);
    const routed = this.addresses.filter((own) => !own.unrouted && !isLinkLocal(own.address));
    this.subnets = [...routed.map(({ subnet }) => subnet), ...(this.discovery?.onLink.keys() ?? [])];
    this.connected = device.up ? new Set(this.subnets) : NO_SUBNETS;
    for (const subnet of connected) if (!this.isOn(subnet)) kernel.connect(subnet, device);
    for (const subnet of this.connected)
      if (!connected.has(subnet) || !kernel.routes.of(subnet, CONNECTED.name)) kernel.connect(subnet, device);
    if (isNews) kernel.interfaceChanged.emit(device);
  }

  close(): void {
    this.stop();
    this.scope.close();
    this.addresses = [];
    this.publish(true);
  }

  private start(): void {
    const { kernel, device } = this;
    this.session = this.scope.child();
    this.sessionMac = device.mac;
    if (device.link.resolvesNeighbors) {
      this.listener = new MulticastListener(kernel, this, this.session);
      this.discovery = new RouterDiscovery(kernel, this, this.session);
    }
    for (const own of this.addresses) this.claim(own);
    const address = device.link.linkLocal ?? eui64Address(LINK_LOCAL_PREFIX, device.mac);
    if (device.index > 0 && device.tuning.ipv6.makesLinkLocal && !this.find(address))
      this.add({ address, length: 64 }, 'automatic');
  }

  private stop(): void {
    this.session?.close();
    this.session = this.listener = this.discovery = undefined;
    this.neighbors.flush();
    this.kernel.ipv6.output.forgetRedirects();
    this.remove(({ origin }) => origin !== 'given');
    for (const own of this.addresses) own.check?.stop();
  }

  /** Duplicate address detection (§5.4). It waits for the link. */
  private claim(own: OwnAddress): void {
    const { probes, optimistic } = this.device.tuning.ipv6;
    const isChecked = probes > 0 && !own.nodad && this.device.link.resolvesNeighbors;
    own.standing = !isChecked ? 'preferred' : optimistic ? 'optimistic' : 'tentative';
    if (!isChecked || !this.session) return;
    let sent = 0;
    const check = own.scope.after(
      'duplicate address detection',
      this.random.integer(0, MAX_PROBE_DELAY),
      () => {
        if (sent++ < probes) {
          this.neighbors.probe(own.address);
          return check.restart(this.neighbors.retryInterval);
        }
        const wasUsable = own.usable;
        own.standing = 'preferred';
        if (!wasUsable) this.publish(true);
      },
    );
    own.check = check;
  }
}
