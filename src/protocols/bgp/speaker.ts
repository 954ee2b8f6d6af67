// The BGP daemon of one router. Its parts, in the order in which a route meets them:
//   session.ts, connection.ts   the peering and its state machine
//   exchange.ts                 one family on a session
//   policy/                     what is taken in, and later what is given out
//   family.ts                   what follows, once for each family
//   rib.ts, decision.ts         the paths to each prefix, and the choice of the best
//   gateways.ts                 how next hops are reached
//   origins.ts, aggregates.ts   the router's own routes
//   advertiser.ts, update-group.ts, batch.ts   when, what and how the neighbours are told
import type { Daemon, DaemonContext, Protocol } from '../../feature/feature.ts';
import type { World } from '../../feature/world.ts';
import { groupBy } from '../../sim/group-by.ts';
import type { Random } from '../../sim/random.ts';
import type { Scope } from '../../sim/scope.ts';
import type { Nanos } from '../../sim/time.ts';
import type { Device } from '../../stack/devices/device.ts';
import type { Kernel } from '../../stack/kernel.ts';
import type { TcpConnection } from '../../stack/tcp/connection.ts';
import { automaticRouterId } from '../../routing/router-id.ts';
import type { TcpOptions } from '../../stack/tcp/control-block.ts';
import { type Address, type Family, familyOf, type Prefix, UNSPECIFIED } from '../../wire/address.ts';
import { BGP_PORT, encodeNotification } from '../../wire/bgp/message.ts';
import { notificationOf } from '../../wire/bgp/notification.ts';
import { AddressFamily } from './family.ts';
import type { Destination } from './rib/path.ts';
import type { Exchange } from './sessions/exchange.ts';
import { AttributePool } from './rib/attribute-pool.ts';
import type { BgpConfig } from './config/config.ts';
import { readBgp } from './config/read.ts';
import { STRANGER_REFUSED } from './events.ts';
import { type Gateway, Gateways, type GatewayUser } from './rib/gateways.ts';
import { Rib } from './rib/rib.ts';
import { SessionOrder } from './sessions/order.ts';
import { Session } from './sessions/session.ts';

export class Speaker implements Daemon<BgpConfig>, GatewayUser {
  readonly kernel: Kernel;
  readonly scope: Scope;
  readonly random: Random;
  readonly pool: AttributePool;
  readonly gateways: Gateways;
  /** IPv4's, and IPv6's once it is needed. */
  readonly families: AddressFamily[] = [];
  sessions: readonly Session[] = [];
  order = new SessionOrder([]);
  /** Its settings, with the router ID filled in. */
  config: BgpConfig;
  private byDevice: ReadonlyMap<string | undefined, readonly Session[]> = new Map();
  /** Those to which a change of any device may matter. */
  private unconfined = new Set<Session>();
  private lastStranger = '';

  constructor(
    { kernel, scope }: DaemonContext,
    private settings: BgpConfig,
  ) {
    const config = (this.config = { ...settings, routerId: settings.routerId || automaticRouterId(kernel) });
    this.kernel = kernel;
    this.scope = scope;
    this.random = kernel.random('bgp');
    this.pool = AttributePool.of(kernel.sim);
    this.gateways = new Gateways(kernel, scope, this);
    this.openFamilies();
    this.sessions = config.neighbors.map((peering) => new Session(this, peering));
    this.placeSessions();
    kernel.tcp.listen(scope, {
      port: BGP_PORT,
      accept: (tcp) => this.accept(tcp),
      optionsFor: (address) => this.optionsFor(address),
    });
    const routerIdTimer = scope.timer('bgp router ID', () => this.reconfigure(this.settings));
    kernel.interfaceChanged.on(scope, (iface) => {
      this.gateways.interfaceChanged(iface);
      this.tellSessions(iface);
      if (this.chooseRouterId() !== this.config.routerId) routerIdTimer.start(0);
    });
    kernel.ipv6.icmp.advertised.on(scope, (iface, from) => this.hear(iface, from));
    kernel.ipv6.icmp.solicited.on(scope, (iface) => {
      for (const { finder } of this.sessionsOn(iface)) finder?.advertise();
    });
  }

  family(version: Family): AddressFamily {
    return (this.families[version === 4 ? 0 : 1] ??= new AddressFamily(this, version));
  }

  ribOf(value: Address | Prefix): Rib {
    return this.family(familyOf(value)).rib;
  }

  destination(prefix: Prefix): Destination | undefined {
    return this.ribOf(prefix).destinations.get(prefix);
  }

  /** RFC 4271 §10: from three quarters of the interval up to all of it. */
  jitter(interval: Nanos): Nanos {
    return Math.round(interval * (0.75 + this.random.fraction() / 4));
  }

  /** Sessions are reset only if something in their OPENs has changed. */
  reconfigure(settings: BgpConfig): void {
    this.settings = settings;
    const before = this.config;
    const config = { ...settings, routerId: this.chooseRouterId() };
    const renamed = config.asn !== before.asn || config.routerId !== before.routerId;
    const wanted = new Set(config.neighbors.map(({ identity }) => identity));
    const listed = new Set(config.neighbors.map((each) => each.config.name));
    const kept = new Map<string, Session>();
    for (const session of this.sessions) {
      const { identity } = session.peering;
      const fault = listed.has(session.config.name) ? 'configuration-change' : 'peer-deconfigured';
      if (!renamed && wanted.has(identity)) kept.set(identity, session);
      else session.stop({ cause: 'sent', fault });
    }
    this.config = config;
    for (const family of this.families) family.configure();
    this.openFamilies();
    const altered = new Set<Exchange>();
    this.sessions = config.neighbors.map((peering) => {
      const session = kept.get(peering.identity);
      if (session && (session.configure(peering) || config.clusterId !== before.clusterId))
        for (const exchange of session.exchanges) altered.add(exchange);
      return session ?? new Session(this, peering);
    });
    this.placeSessions();
    for (const family of this.families) family.reconsider(altered);
    for (const exchange of altered) exchange.checkLimit();
    for (const family of this.families) family.advertiser.reconfigure();
  }

  stop(): void {
    for (const session of this.sessions) session.stop({ cause: 'sent', fault: 'peer-deconfigured' });
    this.kernel.routes.removeAll('bgp');
  }

  pending(since: Nanos): string | undefined {
    let work: string | undefined;
    for (const family of this.families) work ??= family.pending;
    for (const session of this.sessions) work ??= session.pending(since);
    return work;
  }

  gatewayOf(prefix: Prefix): Gateway | undefined {
    return this.destination(prefix)?.best?.gateway;
  }

  gatewaysChanged(changed: ReadonlySet<Gateway>): void {
    for (const session of this.sessions)
      if (!session.iface && changed.has(session.gateway)) session.wayChanged();
    for (const { rib } of this.families) rib.gatewaysChanged(changed);
  }

  private placeSessions(): void {
    this.order = new SessionOrder(this.sessions);
    this.byDevice = groupBy(this.sessions, ({ config }) => config.dev);
    this.unconfined = new Set(this.sessions.filter(({ isConfined }) => !isConfined));
    for (const family of this.families) family.followOrder();
  }

  private sessionsOn({ name }: Device): readonly Session[] {
    return this.byDevice.get(name) ?? [];
  }

  private hear(iface: Device, router: Address): void {
    for (const { finder } of this.sessionsOn(iface)) finder?.heard(router);
  }

  private tellSessions(iface: Device): void {
    for (const session of new Set([...this.sessionsOn(iface), ...this.unconfined])) {
      session.interfaceChanged(iface);
      if (session.isConfined) this.unconfined.delete(session);
      else this.unconfined.add(session);
    }
  }

  private openFamilies(): void {
    const { networks, aggregates, imports } = this.config.families[6];
    this.family(4);
    if (networks.length + aggregates.length + imports.length > 0) this.family(6);
  }

  /** As in FRR, one that was chosen stays while any session is up. */
  private chooseRouterId(): BgpConfig['routerId'] {
    if (this.settings.routerId !== UNSPECIFIED) return this.settings.routerId;
    return this.sessions.some(({ current }) => current)
      ? this.config.routerId
      : automaticRouterId(this.kernel);
  }

  /** `zone` is the link of a link-local address. */
  private sessionWith(address: Address, zone?: Device): Session | undefined {
    return this.order.withAddress(address).find(({ iface }) => !zone || iface === zone);
  }

  /** Over one hop the TTL of an answer cannot matter. */
  private optionsFor(address: Address): TcpOptions {
    const { config, iface } = this.sessionWith(address) ?? {};
    return { password: config?.password, ttl: iface ? undefined : config?.ttl };
  }

  private accept(tcp: TcpConnection): void {
    const { remoteAddress: source, localAddress: destination, zone } = tcp;
    // A call tells of an unnumbered neighbour as well as its advertisement does.
    if (zone) this.hear(zone, source);
    const session = this.sessionWith(source, zone);
    if (session && !session.refusesCalls) return session.accept(tcp);
    tcp.write(encodeNotification(notificationOf('connection-rejected')));
    tcp.end();
    if (session) return;
    const stranger = `${source} ${destination}`;
    if (stranger !== this.lastStranger) this.kernel.emit(STRANGER_REFUSED, { source, destination });
    this.lastStranger = stranger;
  }
}

export const BGP: Protocol<BgpConfig, Speaker> = {
  read: readBgp,
  start: (context, config) => new Speaker(context, config),
};

/** For those who see the whole lab. */
export function speakersOf(world: World): Speaker[] {
  return [...world.nodes.values()].flatMap((node) => node.daemon(BGP) ?? []);
}
