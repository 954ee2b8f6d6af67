// The peering with one neighbour: when to connect, which of two connections to keep, and why it is down.
import { isDeepStrictEqual } from 'node:util';
import type { Timer } from '../../../sim/scope.ts';
import { MINUTE, type Nanos, SECOND } from '../../../sim/time.ts';
import { type Device, subnetOf } from '../../../stack/devices/device.ts';
import type { TcpConnection } from '../../../stack/tcp/connection.ts';
import {
  type Address,
  contains,
  FAMILIES,
  type Family,
  type Ipv4,
  isIpv4,
  isIpv6,
  isLinkScoped,
  isLocalhost,
  UNSPECIFIED,
} from '../../../wire/address.ts';
import { BGP_PORT, encodeRouteRefresh } from '../../../wire/bgp/message.ts';
import { type Offer, type Open, ROUTE_REFRESH_CAPABILITY } from '../../../wire/bgp/open.ts';
import type { Update } from '../../../wire/bgp/update.ts';
import { isLinkLocal } from '../../../wire/ipv6-address.ts';
import type { NeighborConfig, Peering } from '../config/config.ts';
import type { PrefixLimit } from '../config/tables.ts';
import { Connection } from './connection.ts';
import {
  nameOf,
  SESSION_DOWN,
  SESSION_FAILED,
  SESSION_UP,
  type State,
  STATE_CHANGED,
  STATES,
} from '../events.ts';
import { Exchange } from './exchange.ts';
import { type Failure, isCollision, isLasting } from './failure.ts';
import type { Gateway } from '../rib/gateways.ts';
import type { Speaker } from '../speaker.ts';
import { Finder, SEARCH_TIME } from './finder.ts';

/** The pause after a first failure. It doubles up to `connectRetry` (DampPeerOscillations, RFC 4271 §8.1.1). */
const FIRST_RETRY: Nanos = SECOND;
/** What arrives this soon after a disturbance may have been sent before it. */
const IN_FLIGHT: Nanos = SECOND;
/** How long a failure that could be passing must go on before it is taken to last. */
const PATIENCE: Nanos = MINUTE;
const COLLISION: Failure = { cause: 'sent', fault: 'connection-collision' };

/** A device's address to call a neighbour from. */
function addressOn(device: Device, neighbor: Address): Address | undefined {
  if (isIpv4(neighbor)) return device.addressTowards(neighbor);
  if (isLinkLocal(neighbor)) return device.ipv6?.linkLocal;
  const globals = device.ipv6?.globals.filter(({ address }) => !isLocalhost(address)) ?? [];
  return (globals.find((own) => contains(subnetOf(own), neighbor)) ?? globals.at(0))?.address;
}

export class Session {
  /** Its settings, with what has been learned of the neighbour filled in. */
  config: NeighborConfig;
  /** One for each family that it is activated for. */
  readonly exchanges: readonly Exchange[];
  readonly finder: Finder | undefined;
  routerId: Ipv4 = UNSPECIFIED;
  /** Among the speaker's sessions, by address. */
  place = 0;
  /** The connection that is Established, if one is. */
  current: Connection | undefined = undefined;
  /** When it last went up or down. */
  changedAt: Nanos;
  updatesReceived = 0;
  updatesSent = 0;
  /** Of all kinds, and of all but UPDATEs. */
  messagesReceived = 0;
  othersSent = 0;
  timesEstablished = 0;
  /** The way to the neighbour's own address. */
  gateway: Gateway;
  /** For a neighbour on one of this router's segments. */
  iface: Device | undefined;
  /** At most one in each direction. */
  private connections: Connection[] = [];
  private lastFailure: Failure | undefined = undefined;
  private reported: State = 'Idle';
  private retryDelay = FIRST_RETRY;
  private readonly retryTimer: Timer;
  private stopped = false;
  /** When the session was last lost, or the route to the neighbour last changed. */
  private disturbedAt: Nanos;
  /** Failures have shown that, as things stood at this time, it cannot come up. */
  private hopelessAt: Nanos = -1;

  constructor(
    readonly speaker: Speaker,
    public peering: Peering,
  ) {
    const { config, families } = peering;
    this.config = config;
    this.exchanges = FAMILIES.filter((version) => families[version]).map(
      (version) => new Exchange(this, speaker.family(version), families[version]!),
    );
    this.changedAt = this.disturbedAt = this.now;
    this.iface = this.findInterface();
    this.gateway = speaker.gateways.of(config.address, this.iface);
    this.retryTimer = speaker.scope.after('bgp connect retry', 0, () => this.connect());
    this.finder = config.unnumbered && new Finder(this);
  }

  get state(): State {
    let furthest: State = 'Idle';
    for (const { state } of this.connections)
      if (STATES.indexOf(state) > STATES.indexOf(furthest)) furthest = state;
    return furthest !== 'Idle' || this.stopped || this.obstacle() ? furthest : 'Active';
  }

  /** Why it is not Established, where that is known. */
  get failure(): Failure | undefined {
    return this.current ? undefined : (this.obstacle() ?? this.lastFailure);
  }

  /** This router's end: as it is, or as it would be. */
  get localAddress(): Address {
    if (this.current) return this.current.localAddress;
    const { source, sourceDev, address } = this.config;
    const { kernel } = this.speaker;
    if (sourceDev === undefined)
      return source ?? kernel.layerFor(address).sourceFor(address, { iface: this.zone });
    const device = kernel.interface(sourceDev);
    return (device && addressOn(device, address)) ?? UNSPECIFIED;
  }

  /** The link of a link-local neighbour. */
  get zone(): Device | undefined {
    return isLinkScoped(this.config.address) ? this.iface : undefined;
  }

  /** The link that the neighbour is on, if any. iBGP does not depend on it. */
  get link(): Device | undefined {
    return this.iface ?? (this.gateway.onLink ? this.gateway.resolution!.nextHops[0].iface : undefined);
  }

  /** Whether it is tied to one device, and calls from that, so that no change of another can matter to it. */
  get isConfined(): boolean {
    const { dev, source, sourceDev, unnumbered } = this.config;
    if (dev === undefined || sourceDev !== undefined) return false;
    return source === undefined ? unnumbered === 'v6only' : this.iface?.has(source) === true;
  }

  get offer(): Offer {
    const families = this.exchanges.map(({ family }) => family.version);
    const { extendedNextHop, address } = this.config;
    return { families, extendedNextHop: extendedNextHop && isIpv6(address) && families.includes(4) };
  }

  /** Whether it is open or not. */
  exchange(version: Family | undefined): Exchange | undefined {
    for (const exchange of this.exchanges) if (exchange.family.version === version) return exchange;
    return undefined;
  }

  /** The same, only while it is open. */
  agreed(version: Family | undefined): Exchange | undefined {
    const exchange = this.exchange(version);
    return exchange?.open ? exchange : undefined;
  }

  /** A call is answered even if there is no way to make one, as its very arrival shows a way. */
  get refusesCalls(): boolean {
    const cause = this.obstacle()?.cause;
    return cause !== undefined && cause !== 'no-route' && cause !== 'link-down' && cause !== 'tentative';
  }

  /** Takes new settings for the same session. Returns whether they differ. */
  configure(peering: Peering): boolean {
    if (isDeepStrictEqual(peering, this.peering)) return false;
    const { config: before, current } = this;
    const lifted = this.exchanges.filter(
      ({ config, family }) =>
        !isDeepStrictEqual(config.maximumPrefix, peering.families[family.version]!.maximumPrefix),
    );
    for (const exchange of lifted) exchange.overLimit = false;
    this.peering = peering;
    this.fillIn(before.address, before.remoteAsn);
    const { hold, keepalive, disabled, passive } = this.config;
    const holdStays = current && current.hold === Math.min(hold, current.open!.holdSeconds * SECOND);
    if (disabled && !before.disabled) this.reset({ cause: disabled });
    else if (hold !== before.hold && !holdStays) this.reset({ cause: 'sent', fault: 'configuration-change' });
    else if (keepalive !== before.keepalive) current?.scheduleKeepalive();
    if (disabled !== before.disabled || passive !== before.passive || lifted.length > 0) this.wayChanged();
    return true;
  }

  /** `clear bgp`. */
  clear(): void {
    for (const exchange of this.exchanges) exchange.overLimit = false;
    this.reset({ cause: 'sent', fault: 'administrative-reset' });
  }

  /** The tables are sent again, and the session stays up (RFC 2918). */
  refresh(way: 'in' | 'out' | 'both', only?: Family): void {
    const { current } = this;
    for (const exchange of this.exchanges) {
      const { advertiser, version } = exchange.family;
      if (!current || !exchange.open || version !== (only ?? version)) continue;
      if (way !== 'in') advertiser.resend(exchange);
      if (way !== 'out' && current.open!.capabilities.includes(ROUTE_REFRESH_CAPABILITY))
        current.sendUpdates(encodeRouteRefresh(version));
    }
  }

  /** It has brought too many prefixes. */
  suspend({ limit, restart }: PrefixLimit): void {
    this.reset({ cause: 'too-many-prefixes', limit });
    if (restart === undefined) return;
    const { changedAt } = this;
    this.speaker.scope.after('bgp restart', restart, () => {
      if (this.changedAt === changedAt && !this.stopped) this.clear();
    });
  }

  interfaceChanged(iface: Device): void {
    const before = this.iface;
    this.iface = this.findInterface();
    const { source, sourceDev } = this.config;
    const cause = this.lastFailure?.cause;
    const isSource =
      sourceDev === iface.name || (source !== undefined && cause === 'no-source') || cause === 'tentative';
    if (iface === this.iface) this.finder?.restart();
    if (iface === before || iface === this.iface || isSource) this.wayChanged();
    for (const exchange of this.exchanges) exchange.followAddresses();
  }

  /** An unnumbered neighbour has this address. */
  found(address: Address): void {
    if (address === this.config.address) return;
    this.reset({ cause: 'sent', fault: 'configuration-change' });
    this.fillIn(address, this.config.remoteAsn);
    this.gateway = this.speaker.gateways.of(address, this.iface);
    this.speaker.order.move(this);
    this.wayChanged();
  }

  accept(tcp: TcpConnection): void {
    // The neighbour would not call again if its earlier call were still alive.
    for (const other of this.connections)
      if (!other.outgoing && other !== this.current) other.close(COLLISION);
    this.add(tcp, false).sendOpen();
  }

  /** Drops the session. It is tried again shortly. */
  reset(failure: Failure): void {
    this.retryDelay = FIRST_RETRY;
    this.disturbedAt = this.now;
    for (const connection of this.connections) connection.close(failure);
    this.retryTimer.restart(this.speaker.jitter(FIRST_RETRY));
  }

  stop(failure: Failure): void {
    this.stopped = true;
    this.finder?.close();
    this.reset(failure);
    this.retryTimer.stop();
  }

  /** Its interface, or the route to the neighbour, has changed. */
  wayChanged(): void {
    const obstacle = this.obstacle();
    // A session over several hops outlives a lost route: the IGP may find another before the hold timer ends.
    const isDirect = this.iface !== undefined || this.config.connectedCheck;
    if (obstacle && obstacle.cause !== 'tentative' && isDirect && !this.speaker.config.slowFailover)
      this.reset(obstacle);
    this.disturbedAt = this.now;
    this.retryDelay = FIRST_RETRY;
    if (!this.current) this.retryTimer.restart(0);
  }

  pending(since: Nanos): string | undefined {
    const { current, config } = this;
    const disturbedAt = Math.max(since, this.disturbedAt);
    if (!current) {
      const isSought = this.obstacle()?.cause === 'unheard' && this.now < disturbedAt + SEARCH_TIME;
      const opening = this.connections.some(({ state }) => state === 'OpenConfirm');
      const mayComeUp =
        opening || isSought || (this.hopelessAt < disturbedAt && !config.passive && !this.obstacle());
      return mayComeUp ? `the BGP session with ${nameOf(config)} may yet come up` : undefined;
    }
    if (current.updatesInFlight) return `BGP updates are on their way to ${nameOf(config)}`;
    const heardSince = current.startedAt >= disturbedAt || current.heardAt > disturbedAt + IN_FLIGHT;
    const overdue = this.now - current.heardAt > current.hold / 2;
    const cutOff =
      !this.iface && this.speaker.kernel.layerFor(config.address).sourceFor(config.address) === UNSPECIFIED;
    if (current.hold === 0 || (heardSince && !overdue && !cutOff)) return undefined;
    return `BGP neighbour ${nameOf(config)} may have gone silent`;
  }

  // What follows is for its connections.

  /** RFC 4271 §6.8: the connection that the router with the higher ID began is kept. */
  resolveCollision(connection: Connection, { routerId, asn }: Open): void {
    const rival = this.connections.find((other) => other !== connection && other.state !== 'Connect');
    if (!rival) return;
    const keepOutgoing = (this.speaker.config.routerId - routerId || this.config.ownAsn - asn) > 0;
    const loser = this.current || connection.outgoing !== keepOutgoing ? connection : rival;
    loser.close(COLLISION);
  }

  establish(connection: Connection): void {
    this.current = connection;
    this.timesEstablished++;
    this.routerId = connection.open!.routerId;
    if (this.config.anyAs) this.fillIn(this.config.address, connection.open!.asn);
    this.changedAt = this.now;
    this.lastFailure = undefined;
    this.retryDelay = FIRST_RETRY;
    this.retryTimer.stop();
    for (const other of this.connections) if (other !== connection) other.close(COLLISION);
    this.speaker.kernel.emit(SESSION_UP, this.config);
    for (const exchange of this.exchanges) exchange.start(connection.open!);
  }

  /** Routes of a family that was not agreed on are ignored. */
  receiveUpdate({ withdrawn, announced, attributes, nextHop, reach, unreach }: Update): void {
    this.updatesReceived++;
    if (withdrawn.length > 0) this.agreed(4)?.withdraw(withdrawn);
    if (unreach) this.agreed(unreach.family)?.withdraw(unreach.prefixes);
    this.agreed(4)?.learn(announced, attributes, nextHop);
    if (reach) this.agreed(reach.family)?.learn(reach.prefixes, attributes, reach.nextHop);
  }

  closed(connection: Connection, failure: Failure, wasEstablished: boolean): void {
    this.connections = this.connections.filter((other) => other !== connection);
    if (wasEstablished) this.lose(failure);
    else if (!this.current && !isCollision(failure)) this.noteFailure(failure, connection.startedAt);
    this.noteState();
    if (this.current || this.retryTimer.running) return;
    // The time that an unanswered call took counts towards the pause.
    const spent = wasEstablished ? 0 : this.now - connection.startedAt;
    this.retryTimer.start(Math.max(FIRST_RETRY / 2, this.speaker.jitter(this.retryDelay) - spent));
    this.retryDelay = Math.min(2 * this.retryDelay, this.config.connectRetry);
  }

  noteState(): void {
    const { state, reported } = this;
    if (state === reported) return;
    this.reported = state;
    this.speaker.kernel.emit(STATE_CHANGED, { neighbor: this.config, from: reported, to: state });
  }

  private get now(): Nanos {
    return this.speaker.scope.sim.now;
  }

  /** Takes the settings as they are written, with what those leave open. */
  private fillIn(address: Address, remoteAsn: number): void {
    const { config, families } = this.peering;
    const filled = (written: NeighborConfig): NeighborConfig =>
      written.anyAs || written.unnumbered ? { ...written, address, remoteAsn } : written;
    this.config = filled(config);
    for (const exchange of this.exchanges) exchange.config = filled(families[exchange.family.version]!);
  }

  private findInterface(): Device | undefined {
    const { kernel } = this.speaker;
    const { dev, ttl, address } = this.config;
    if (dev !== undefined) return kernel.interface(dev);
    const facing = ttl === undefined ? [] : kernel.interfaces.filter((iface) => iface.onLink(address));
    return facing.find(({ up }) => up) ?? facing.at(0);
  }

  /** What keeps it from even trying. */
  private obstacle(): Failure | undefined {
    const { iface, speaker } = this;
    const { address, disabled, connectedCheck, unnumbered, dev } = this.config;
    const source = this.config.source ?? this.config.sourceDev;
    if (address === UNSPECIFIED && !unnumbered) return { cause: 'no-segment' };
    if (disabled) return { cause: disabled };
    for (const { overLimit, config } of this.exchanges) {
      if (overLimit && !config.maximumPrefix!.warningOnly)
        return { cause: 'too-many-prefixes', limit: config.maximumPrefix!.limit };
    }
    if (iface && !iface.up) return { cause: 'link-down', dev: iface.name };
    if (address === UNSPECIFIED || isLinkScoped(address)) {
      if (!iface) return { cause: 'no-link', dev };
      if (!iface.ipv6) return { cause: 'no-ipv6', dev: iface.name };
      if (address === UNSPECIFIED || !iface.ipv6.linkLocal) return { cause: 'unheard', dev: iface.name };
    }
    if (
      isIpv6(address) &&
      !this.current &&
      this.link?.ipv6?.addresses.some((own) => !own.usable && own.check?.running)
    )
      return { cause: 'tentative', dev: this.link.name };
    if (connectedCheck && !iface && !this.gateway.connected) return { cause: 'not-connected', address };
    if (!this.zone && !(iface?.onLink(address) ?? this.gateway.reachable))
      return { cause: 'no-route', address };
    if (source !== undefined && !speaker.kernel.owns(this.localAddress))
      return { cause: 'no-source', source: this.config.source, dev: this.config.sourceDev };
    return speaker.config.routerId === UNSPECIFIED ? { cause: 'no-router-id' } : undefined;
  }

  private connect(): void {
    if (this.current || this.connections.some(({ outgoing, state }) => outgoing || state === 'OpenConfirm'))
      return;
    const obstacle = this.obstacle();
    const { address, ttl, password, passive } = this.config;
    if (obstacle) {
      this.noteFailure(obstacle, -1);
    } else if (!passive) {
      const { kernel, scope } = this.speaker;
      const source = this.localAddress;
      this.add(
        kernel.tcp.connect(scope, { address, port: BGP_PORT, source, zone: this.zone, ttl, password }),
        true,
      );
    }
    this.noteState();
  }

  private add(tcp: TcpConnection, outgoing: boolean): Connection {
    const connection = new Connection(this, tcp, outgoing);
    this.connections = [...this.connections, connection];
    return connection;
  }

  private lose(failure: Failure): void {
    const { kernel } = this.speaker;
    this.current = undefined;
    this.changedAt = this.disturbedAt = this.now;
    this.lastFailure = failure;
    kernel.emit(SESSION_DOWN, { neighbor: this.config, failure });
    for (const exchange of this.exchanges) exchange.end();
  }

  private noteFailure(failure: Failure, startedAt: Nanos): void {
    const shownAt = isLasting(failure) ? startedAt : Math.min(startedAt, this.now - PATIENCE);
    this.hopelessAt = Math.max(this.hopelessAt, shownAt);
    if (isDeepStrictEqual(failure, this.lastFailure)) return;
    this.lastFailure = failure;
    // These two are how every start goes.
    if (failure.cause === 'tentative' || failure.cause === 'unheard') return;
    this.speaker.kernel.emit(SESSION_FAILED, { neighbor: this.config, failure });
  }
}
