// The client on one interface (RFC 8415 §18.2). Routers and the link's prefix come from advertisements, not from here.
import type { Random } from '../../../sim/random.ts';
import type { Scope } from '../../../sim/scope.ts';
import { Signal } from '../../../sim/signal.ts';
import { HOUR, type Nanos, SECOND } from '../../../sim/time.ts';
import type { Device } from '../../../stack/devices/device.ts';
import type { Kernel } from '../../../stack/kernel.ts';
import type { UdpSocket } from '../../../stack/udp.ts';
import {
  ALL_DHCP_AGENTS,
  DHCPV6_CLIENT_PORT,
  DHCPV6_SERVER_PORT,
  type Dhcpv6Message,
  duidOf,
  encodeDhcpv6,
  isRelayMessage,
  type LeasedAddress,
  OPTION,
} from '../../../wire/dhcpv6.ts';
import type { Ipv6 } from '../../../wire/ipv6-address.ts';
import { FOREVER } from '../../../wire/ndp-options.ts';
import { BOUND, LEASE_LOST, RELEASED, RENEWED } from '../events.ts';
import { bindDhcpv6 } from './socket.ts';

/** §7.6: the first and the longest wait for an answer, and how often it is sent at most. */
const RETRIES = {
  SOLICIT: [SECOND, HOUR, Infinity],
  REQUEST: [SECOND, 30 * SECOND, 10],
  RENEW: [10 * SECOND, 600 * SECOND, Infinity],
  REBIND: [10 * SECOND, 600 * SECOND, Infinity],
  'INFORMATION-REQUEST': [SECOND, HOUR, Infinity],
} as const;
type Question = keyof typeof RETRIES;

/** After so many tries, `wait converged` no longer waits for an answer. */
const HOPEFUL_TRIES = 3;
const PATIENCE: Nanos = 180 * SECOND;
const ASSOCIATION_ID = 1;
const MAX_PREFERENCE = 255;
/** Longer times are taken for this, about a month, which the clock can count. */
const MAX_SECONDS = 3_000_000;

interface Lease6 {
  readonly address: Ipv6;
  readonly serverId: string;
  /** The server or relay that handed it over. */
  readonly from: Ipv6;
  readonly expiresAt: Nanos;
}

interface Exchange {
  readonly type: Question;
  readonly xid: number;
  readonly scope: Scope;
  tries: number;
  /** When it was last sent, and when it will be again. */
  sentAt: Nanos;
  dueAt: Nanos;
  /** The best that has answered a SOLICIT. */
  offer?: Dhcpv6Message;
}

function addressIn({ associations }: Dhcpv6Message): LeasedAddress | undefined {
  return associations
    .find(({ id }) => id === ASSOCIATION_ID)
    ?.addresses.find(({ valid, preferred }) => valid > 0 && preferred <= valid);
}

export class Dhcpv6Client {
  lease: Lease6 | undefined = undefined;
  nameServers: readonly Ipv6[] = [];
  domains: readonly string[] = [];
  /** When a server has answered it with an address or with settings. */
  readonly answered = new Signal<[]>();
  private exchange: Exchange | undefined = undefined;
  /** Holds the timers of its lease. */
  private term: Scope | undefined = undefined;
  private readonly socket: UdpSocket;
  private readonly random: Random;
  private wasUp = false;

  constructor(
    private readonly kernel: Kernel,
    readonly scope: Scope,
    readonly iface: Device,
    /** It asks only for settings, and for no address (§6.1). */
    readonly stateless: boolean,
  ) {
    this.random = kernel.random(`dhcp6/${iface.name}`);
    this.socket = bindDhcpv6(kernel, scope, { port: DHCPV6_CLIENT_PORT, iface }, (message, { source }) => {
      if (!isRelayMessage(message)) this.receive(message, source);
    });
    kernel.interfaceChanged.on(scope, (changed) => changed === iface && this.follow());
    this.follow();
  }

  get state(): string {
    return this.exchange?.type ?? (this.lease ? 'BOUND' : 'IDLE');
  }

  get busy(): boolean {
    return this.wasUp && this.exchange !== undefined && this.exchange.tries <= HOPEFUL_TRIES;
  }

  /** Whether it has no answer yet, and its first try after `since` is near or has only just left. */
  awaitsAnswer(since: Nanos): boolean {
    const { exchange, lease, wasUp } = this;
    const { now } = this.kernel.sim;
    if (!exchange || lease || !wasUp) return false;
    return exchange.sentAt < since ? exchange.dueAt - now <= PATIENCE : now - exchange.sentAt < SECOND;
  }

  renew(): void {
    const { lease } = this;
    if (lease) this.ask('RENEW', lease.serverId, lease.address);
    else this.ask(this.stateless ? 'INFORMATION-REQUEST' : 'SOLICIT');
  }

  release(): void {
    const { lease } = this;
    this.stop();
    if (!lease) return;
    this.send('RELEASE', this.newXid(), 0, lease.serverId, lease.address);
    this.kernel.emit(RELEASED, { dev: this.iface.name, address: lease.address });
  }

  /** Gives up what it has, without a word. */
  stop(): void {
    this.endExchange();
    this.term?.close();
    this.learnNames([], []);
    this.hold(undefined);
  }

  private follow(): void {
    const { iface, lease, wasUp } = this;
    this.wasUp = iface.up && iface.ipv6?.linkLocal !== undefined;
    if (lease && iface.ipv6?.find(lease.address)?.standing === 'duplicate') {
      this.send('DECLINE', this.newXid(), 0, lease.serverId, lease.address);
      this.lose('another node has it');
    } else if (this.wasUp && !wasUp) {
      // It may be on another link now (§18.2.12).
      if (lease) this.ask('REBIND', undefined, lease.address);
      else this.renew();
    }
  }

  private newXid(): number {
    return this.random.integer(0, 0xff_ffff);
  }

  private endExchange(): void {
    this.exchange?.scope.close();
    this.exchange = undefined;
  }

  /** §15: each wait is about twice the last. */
  private ask(type: Question, serverId?: string, address?: Ipv6): void {
    this.endExchange();
    const exchange: Exchange = (this.exchange = {
      type,
      xid: this.newXid(),
      scope: this.scope.child(),
      tries: 0,
      sentAt: 0,
      dueAt: 0,
    });
    const [first, longest, mostTries] = RETRIES[type];
    let startedAt: Nanos | undefined;
    const delay = type === 'SOLICIT' || type === 'INFORMATION-REQUEST' ? this.random.integer(0, SECOND) : 0;
    const timer = exchange.scope.after('dhcpv6', delay, () => {
      if (exchange.offer) return this.request(exchange.offer);
      if (exchange.tries === mostTries) return this.ask('SOLICIT');
      const { now } = this.kernel.sim;
      this.send(type, exchange.xid, now - (startedAt ??= now), serverId, address);
      const wait = Math.min(first * (1 << Math.min(exchange.tries++, 12)), longest);
      timer.restart(wait + this.random.integer(1, wait / 10));
      Object.assign(exchange, { sentAt: now, dueAt: now + timer.remaining });
    });
  }

  private request(offer: Dhcpv6Message): void {
    this.ask('REQUEST', offer.serverId, addressIn(offer)!.address);
  }

  private send(
    type: Dhcpv6Message['type'],
    xid: number,
    elapsed: Nanos,
    serverId?: string,
    address?: Ipv6,
  ): void {
    const { iface } = this;
    const source = iface.ipv6?.linkLocal;
    if (source === undefined) return;
    const addresses = address ? [{ address, preferred: 0, valid: 0 }] : [];
    const bytes = encodeDhcpv6({
      type,
      xid,
      clientId: duidOf(iface.mac),
      serverId,
      associations: this.stateless ? [] : [{ id: ASSOCIATION_ID, renewAfter: 0, rebindAfter: 0, addresses }],
      requested: type in RETRIES ? [OPTION.nameServers, OPTION.domains, OPTION.longestSolicit] : undefined,
      elapsed: Math.min(Math.floor((100 * elapsed) / SECOND), 0xffff),
    });
    this.socket.send(ALL_DHCP_AGENTS, DHCPV6_SERVER_PORT, bytes, { iface, source });
  }

  private receive(message: Dhcpv6Message, from: Ipv6): void {
    const { exchange } = this;
    const { type, xid, clientId, serverId, preference = 0 } = message;
    if (!exchange || xid !== exchange.xid || clientId !== duidOf(this.iface.mac) || !serverId) return;
    if (type !== (exchange.type === 'SOLICIT' ? 'ADVERTISE' : 'REPLY')) return;
    const given = addressIn(message);
    if (type === 'ADVERTISE') {
      // §18.2.1: it gathers offers during its first wait, and after that takes the first.
      if (given && (exchange.tries > 1 || preference === MAX_PREFERENCE)) this.request(message);
      else if (given && preference > (exchange.offer ? (exchange.offer.preference ?? 0) : -1))
        exchange.offer = message;
      return;
    }
    if (!given && !this.stateless) return this.lose('the server has none for it');
    this.endExchange();
    this.learnNames(message.nameServers ?? [], message.domains ?? []);
    if (given && !this.stateless) this.bind(message, given, from);
    this.answered.emit();
  }

  private bind(
    { serverId, associations }: Dhcpv6Message,
    { address, preferred, valid }: LeasedAddress,
    from: Ipv6,
  ): void {
    const { kernel } = this;
    const { renewAfter, rebindAfter } = associations.find(({ id }) => id === ASSOCIATION_ID)!;
    const span = (seconds: number): Nanos => Math.round(Math.min(seconds, MAX_SECONDS) * SECOND);
    const dev = this.iface.name;
    if (this.lease?.address === address) kernel.emit(RENEWED, { dev, address });
    else kernel.emit(BOUND, { dev, address, server: from, seconds: valid });
    this.term?.close();
    const term = (this.term = this.scope.child());
    term.after('dhcpv6 renewal', span(renewAfter || 0.5 * (preferred || valid)), () => this.renew());
    term.after('dhcpv6 rebinding', span(rebindAfter || 0.8 * (preferred || valid)), () =>
      this.ask('REBIND', undefined, address),
    );
    term.after('dhcpv6 expiry', span(valid), () => this.lose('its lease ran out'));
    this.hold({ address, serverId: serverId!, from, expiresAt: kernel.sim.now + span(valid) });
  }

  private lose(cause: string): void {
    if (this.lease)
      this.kernel.emit(LEASE_LOST, { dev: this.iface.name, address: this.lease.address, cause });
    this.stop();
    this.ask('SOLICIT');
  }

  /** A lease says nothing of what is on the link, so its address has no subnet (§18.2.10.1). */
  private hold(lease: Lease6 | undefined): void {
    const [before, after] = [this.lease, lease].map((each) =>
      each ? [{ address: each.address, length: 128, unrouted: true }] : [],
    );
    this.lease = lease;
    this.kernel.ipv6.changeAddresses(this.iface, before, after);
  }

  /** They join those that routers advertise (RFC 8106 §5.3.1). */
  private learnNames(nameServers: readonly Ipv6[], domains: readonly string[]): void {
    const discovery = this.iface.ipv6?.discovery;
    for (const address of this.nameServers) discovery?.nameServers.renew(address, 0);
    for (const domain of this.domains) discovery?.searchDomains.renew(domain, 0);
    for (const address of (this.nameServers = nameServers)) discovery?.nameServers.renew(address, FOREVER);
    for (const domain of (this.domains = domains)) discovery?.searchDomains.renew(domain, FOREVER);
  }
}
