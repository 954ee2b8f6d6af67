// The host's side of IGMP. It runs on every node, and is silent until a socket joins a group.
import type { Daemon, DaemonContext, Protocol } from '../../feature/feature.ts';
import type { Random } from '../../sim/random.ts';
import type { Scope } from '../../sim/scope.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import { MALFORMED } from '../../stack/events.ts';
import type { Device } from '../../stack/devices/device.ts';
import type { IpPacket } from '../../stack/ipv4/input.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { ANY_SOURCE } from '../../stack/source-filter.ts';
import { type Address, formatAddress, type Ipv4, isIpv4, UNSPECIFIED } from '../../wire/address.ts';
import { decodeIgmp, type IgmpQuery, intervalOf, isLinkLocalGroup, maxResponseOf } from '../../wire/igmp.ts';
import { PROTOCOL_IGMP } from '../../wire/ipv4.ts';
import { Membership, type MembershipOwner } from './membership.ts';
import { ROBUSTNESS, TENTH } from './settings.ts';
import { Listener } from './stream.ts';
import { IGMP_JOINS, type StaticJoin, timersFrom } from './tables.ts';

/** What a version 1 query, which names no time, allows (RFC 2236 §4). */
const V1_RESPONSE_TENTHS = 100;
/** Time enough for a report or a leave to reach the routers. */
const NEWS_TRAVELS: Nanos = SECOND;

/** What an interface has heard of its queriers. */
interface Queriers {
  interval: Nanos;
  /** Until then, one of version 1 or 2 is taken to be there (RFC 3376 §7.2.1). */
  olderUntil: Nanos;
  heardV3: boolean;
}

class IgmpHost implements Daemon<readonly StaticJoin[]>, MembershipOwner {
  readonly kernel: Kernel;
  readonly scope: Scope;
  private readonly memberships = new Map<Device, Map<Ipv4, Membership>>();
  private readonly queriers = new Map<Device, Queriers>();
  private ownListener: Listener | undefined;
  private ownRandom: Random | undefined;
  private staticScope: Scope | undefined;
  private news: { group: Ipv4; time: Nanos } | undefined;

  constructor(
    { kernel, scope }: DaemonContext,
    private staticJoins: readonly StaticJoin[],
  ) {
    this.kernel = kernel;
    this.scope = scope;
    kernel.ip.listen(scope, PROTOCOL_IGMP, (packet) => this.receive(packet));
    kernel.membershipChanged.on(scope, (iface, group) => this.follow(iface, group));
    kernel.interfaceChanged.on(scope, (iface) => {
      for (const membership of this.memberships.get(iface)?.values() ?? []) membership.announce();
      this.joinStatic();
    });
    for (const iface of kernel.interfaces) for (const group of iface.groups.keys()) this.follow(iface, group);
    this.joinStatic();
  }

  get listener(): Listener {
    return (this.ownListener ??= new Listener(this.kernel));
  }

  get random(): Random {
    return (this.ownRandom ??= this.kernel.random('igmp'));
  }

  reconfigure(staticJoins: readonly StaticJoin[]): void {
    this.staticJoins = staticJoins;
    this.joinStatic();
  }

  pending(): string | undefined {
    const { news } = this;
    if (!news || this.kernel.sim.now >= news.time + NEWS_TRAVELS) return undefined;
    return `IGMP has just spoken of ${formatAddress(news.group)}`;
  }

  /** It speaks as its querier does. Until it has heard one, it uses version 3 only to name sources. */
  speaksV3(iface: Device, namesSources: boolean): boolean {
    const queriers = this.queriers.get(iface);
    if (!queriers) return namesSources;
    return this.kernel.sim.now >= queriers.olderUntil && (queriers.heardV3 || namesSources);
  }

  spokeOf(group: Ipv4): void {
    this.news = { group, time: this.kernel.sim.now };
  }

  /** The new joins are made before the old ones end, so that those which stay send no leave. */
  private joinStatic(): void {
    const old = this.staticScope;
    this.staticScope = this.staticJoins.length > 0 ? this.scope.child() : undefined;
    for (const { dev, group, source } of this.staticJoins) {
      const filter = source === undefined ? ANY_SOURCE : { mode: 'include' as const, sources: [source] };
      this.kernel.interface(dev)?.join(this.staticScope!, group, filter);
    }
    old?.close();
  }

  private follow(iface: Device, group: Address): void {
    if (!isIpv4(group) || isLinkLocalGroup(group) || iface === this.kernel.loopback) return;
    const ofInterface = this.memberships.get(iface) ?? new Map<Ipv4, Membership>();
    const membership =
      ofInterface.get(group) ?? new Membership(this, iface, group, () => ofInterface.delete(group));
    this.memberships.set(iface, ofInterface.set(group, membership));
    membership.change(iface.filterOf(group));
  }

  private receive({ frame, iface, payload }: IpPacket): void {
    const memberships = this.memberships.get(iface);
    const result = decodeIgmp(payload);
    if (!result.ok)
      return memberships && this.kernel.drop(frame, MALFORMED, { format: 'IGMP', fault: result.reason });
    const message = result.value;
    if (message.type === 'query') this.answer(iface, message);
    else if (message.type === 'reportV1' || message.type === 'reportV2')
      memberships?.get(message.group)?.hearOtherReport();
  }

  private answer(iface: Device, query: IgmpQuery): void {
    const limit = (maxResponseOf(query) || V1_RESPONSE_TENTHS) * TENTH;
    if (query.group === UNSPECIFIED) this.noteQuerier(iface, query, limit);
    const memberships = this.memberships.get(iface);
    if (!memberships) return;
    const asked = query.group === UNSPECIFIED ? memberships.values() : [memberships.get(query.group)];
    for (const membership of asked) membership?.hearQuery(limit, query.v3?.sources ?? []);
  }

  private noteQuerier(iface: Device, query: IgmpQuery, maxResponse: Nanos): void {
    const queriers = this.queriers.get(iface) ?? {
      interval: timersFrom().queryInterval,
      olderUntil: 0,
      heardV3: false,
    };
    this.queriers.set(iface, queriers);
    if (query.v3) {
      queriers.heardV3 = true;
      queriers.interval = intervalOf(query) * SECOND || queriers.interval;
    } else {
      queriers.olderUntil = this.kernel.sim.now + ROBUSTNESS * queriers.interval + maxResponse;
    }
  }
}

export const IGMP_HOST: Protocol<readonly StaticJoin[], IgmpHost> = {
  read: (config) => [...config.rows(IGMP_JOINS).values()],
  start: (context, joins) => new IgmpHost(context, joins),
};
