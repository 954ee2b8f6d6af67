// The client of one interface: the state machine of RFC 2131 §4.4.
import { power } from '../../sim/math.ts';
import type { Random } from '../../sim/random.ts';
import type { Scope, Timer } from '../../sim/scope.ts';
import { Signal } from '../../sim/signal.ts';
import { MILLISECOND, MINUTE, type Nanos, SECOND } from '../../sim/time.ts';
import type { Device } from '../../stack/devices/device.ts';
import type { Kernel } from '../../stack/kernel.ts';
import type { UdpSocket } from '../../stack/udp.ts';
import { type Ipv4, BROADCAST, formatAddress, UNSPECIFIED } from '../../wire/address.ts';
import {
  BOOTREPLY,
  BOOTREQUEST,
  DHCP_CLIENT_PORT,
  DHCP_OPTIONS,
  DHCP_SERVER_PORT,
  type DhcpMessage,
  type DhcpOptions,
  encodeDhcp,
} from '../../wire/dhcp.ts';
import { formatMac, type Mac, sourceMac } from '../../wire/ethernet.ts';
import { BOUND, LEASE_LOST, RELEASED, RENEWED } from './events.ts';
import { type Lease, leaseIn } from './lease.ts';
import { bindDhcp } from './socket.ts';

/** The RFC's states, with PROBING while ARP checks a new address, and RELEASED until the user asks again. */
type ClientState =
  | 'INIT'
  | 'SELECTING'
  | 'REQUESTING'
  | 'INIT-REBOOT'
  | 'REBOOTING'
  | 'PROBING'
  | 'BOUND'
  | 'RENEWING'
  | 'REBINDING'
  | 'RELEASED';

const SHORTEST_DELAY: Nanos = 10 * MILLISECOND;
const FIRST_RETRANSMISSION: Nanos = 4 * SECOND;
const LONGEST_RETRANSMISSION: Nanos = 64 * SECOND;
const REQUEST_ATTEMPTS = 4;
const REBOOT_ATTEMPTS = 2;
const PROBES = 2;
const PROBE_INTERVAL: Nanos = 500 * MILLISECOND;
/** RFC 2131 §3.1.5. */
const PAUSE_AFTER_DECLINE: Nanos = 10 * SECOND;
const { subnetMask, routers, nameServers, domainName } = DHCP_OPTIONS;
const PARAMETERS = Uint8Array.of(subnetMask.code, routers.code, nameServers.code, domainName.code);

export class DhcpClient {
  state: ClientState = 'INIT';
  /** The lease that is in use. */
  lease: Lease | undefined;
  /** The lease in use has changed, or was extended. */
  readonly changed = new Signal();
  /** It has sent a message, or has heard one of its transaction, about an address. */
  readonly exchanged = new Signal<[DhcpOptions, address: Ipv4]>();
  /** How many messages it has sent in this state. */
  attempts = 0;
  private readonly socket: UdpSocket;
  private readonly timer: Timer;
  private readonly expiry: Timer;
  private readonly random: Random;
  private xid = 0;
  private startedAt: Nanos = 0;
  private requestedAt: Nanos = 0;
  private secs = 0;
  private offer: { address: Ipv4; server: Ipv4 } | undefined;
  /** Listens to ARP while an address is probed. */
  private probe: Scope | undefined;

  /** `candidate` is a lease that is not in use: one from before a restart, or later one that is being probed. */
  constructor(
    readonly kernel: Kernel,
    readonly scope: Scope,
    readonly iface: Device,
    private candidate: Lease | undefined,
    private readonly atOnce = false,
  ) {
    this.random = kernel.random(`dhcp/${iface.name}/${kernel.sim.now}`);
    this.timer = scope.timer('dhcp', () => this.act());
    this.expiry = scope.timer('dhcp expiry', () => this.startOver('the lease expired', 0));
    this.socket = bindDhcp(kernel, scope, { port: DHCP_CLIENT_PORT, iface }, (message, { frame }) =>
      this.receive(message, sourceMac(frame.bytes)),
    );
    iface.leasing = true;
    scope.onClose(() => {
      iface.leasing = false;
      if (this.lease && kernel.scope.open) kernel.changeAddresses(iface, [this.lease], []);
    });
    this.connect();
  }

  /** Whether it is about to change something by itself, without waiting for a server that has been silent. */
  get busy(): boolean {
    return this.timer.running && ['INIT', 'INIT-REBOOT', 'REBOOTING', 'PROBING'].includes(this.state);
  }

  /** The carrier came or went. A lease is kept, but confirmed anew, as the network may be another (§3.7). */
  connect(): void {
    if (this.state === 'RELEASED') return;
    if (this.state === 'PROBING') this.candidate = undefined;
    this.enter(this.known ? 'INIT-REBOOT' : 'INIT', this.startDelay());
  }

  /** Extends the lease now, or asks for one now. */
  renew(): void {
    if (this.state !== 'PROBING') this.enter(this.lease ? 'RENEWING' : 'SELECTING');
  }

  release(): void {
    const { lease, iface } = this;
    if (lease) {
      this.xid = this.random.uint32();
      const message = this.message({ type: 'RELEASE', serverId: lease.server }, lease.address);
      this.socket.send(lease.server, DHCP_SERVER_PORT, message, { iface, mac: lease.via });
      this.kernel.emit(RELEASED, { dev: iface.name, address: lease.address });
    }
    this.enter('RELEASED');
    this.use(undefined);
  }

  private get now(): Nanos {
    return this.kernel.sim.now;
  }

  private get known(): Lease | undefined {
    const lease = this.lease ?? this.candidate;
    return lease && lease.expiresAt > this.now ? lease : undefined;
  }

  /** So that a LAN that powers on at once does not ask at once (§4.4.1). */
  private startDelay(): Nanos {
    return this.atOnce ? SHORTEST_DELAY : this.random.integer(SECOND, 10 * SECOND);
  }

  private enter(state: ClientState, delay: Nanos = 0): void {
    this.probe?.close();
    this.state = state;
    this.attempts = 0;
    this.requestedAt = this.now;
    // The request for an offer belongs to the transaction that brought the offer.
    if (state !== 'REQUESTING' && state !== 'PROBING') {
      this.xid = this.random.uint32();
      this.startedAt = this.now;
    }
    if (!this.iface.up || state === 'RELEASED') this.timer.stop();
    else if (delay > 0) this.timer.restart(delay);
    else this.act();
  }

  /** What a state does when it is entered, and each time that its timer runs out. */
  private act(): void {
    const { lease, known, now } = this;
    switch (this.state) {
      case 'INIT':
        return this.enter('SELECTING');
      case 'INIT-REBOOT':
        return this.enter('REBOOTING');
      case 'SELECTING':
        return this.ask({ type: 'DISCOVER' });
      case 'REQUESTING':
        if (this.attempts === REQUEST_ATTEMPTS) return this.enter('SELECTING');
        return this.ask({
          type: 'REQUEST',
          requestedAddress: this.offer!.address,
          serverId: this.offer!.server,
        });
      case 'REBOOTING':
        if (!known) return this.enter('SELECTING');
        // With no server to ask, a lease that has not expired may be used (§3.2).
        if (this.attempts === REBOOT_ATTEMPTS) return this.accept(known);
        return this.ask({ type: 'REQUEST', requestedAddress: known.address });
      case 'PROBING':
        if (!known) return this.enter('SELECTING');
        if (this.attempts++ === PROBES) return this.bind(known);
        this.iface.arp.probe(known.address);
        return this.timer.restart(PROBE_INTERVAL);
      case 'BOUND':
        return this.enter('RENEWING');
      case 'RENEWING':
        if (now >= lease!.rebindAt) return this.enter('REBINDING');
        return this.extend(lease!.server, lease!.rebindAt);
      case 'REBINDING':
        return this.extend(BROADCAST, lease!.expiresAt);
      case 'RELEASED':
    }
  }

  /** Broadcasts as one that has no address. It waits 4 s, then 8 and so on, each give or take 1 (§4.1). */
  private ask(options: DhcpOptions): void {
    this.broadcast(options);
    const pause = Math.min(FIRST_RETRANSMISSION * power(2, this.attempts++), LONGEST_RETRANSMISSION);
    this.timer.restart(pause + this.random.integer(-SECOND, SECOND));
  }

  private broadcast(options: DhcpOptions): void {
    this.socket.send(BROADCAST, DHCP_SERVER_PORT, this.message(options), {
      iface: this.iface,
      source: UNSPECIFIED,
    });
  }

  /** It asks again when half the time to the deadline has gone, but at most once a minute (§4.4.5). */
  private extend(to: Ipv4, deadline: Nanos): void {
    const { iface } = this;
    const { address } = this.lease!;
    // Each try is a transaction of its own, since the lease counts from the request that was answered.
    this.xid = this.random.uint32();
    this.requestedAt = this.now;
    const message = this.message({ type: 'REQUEST' }, address);
    this.socket.send(to, DHCP_SERVER_PORT, message, to === BROADCAST ? { iface } : { source: address });
    this.attempts++;
    const left = deadline - this.now;
    if (left > 0) this.timer.restart(Math.min(Math.max(left / 2, MINUTE), left));
  }

  private message(options: DhcpOptions, ciaddr = UNSPECIFIED): Uint8Array {
    const asks = options.type === 'DISCOVER' || options.type === 'REQUEST';
    // The request for an offer repeats the `secs` of its DISCOVER, so that relays treat both alike (§3.1.3).
    if (this.state !== 'REQUESTING') this.secs = Math.floor((this.now - this.startedAt) / SECOND);
    this.exchanged.emit(options, options.requestedAddress ?? ciaddr);
    return encodeDhcp({
      op: BOOTREQUEST,
      hops: 0,
      xid: this.xid,
      secs: asks ? Math.min(this.secs, 0xffff) : 0,
      broadcast: false,
      ciaddr,
      yiaddr: UNSPECIFIED,
      siaddr: UNSPECIFIED,
      giaddr: UNSPECIFIED,
      chaddr: this.iface.mac,
      options: asks ? { ...options, hostName: this.kernel.name, parameters: PARAMETERS } : options,
    });
  }

  private receive(message: DhcpMessage, via: Mac): void {
    if (message.op !== BOOTREPLY || message.xid !== this.xid || message.chaddr !== this.iface.mac) return;
    const { type, serverId } = message.options;
    if (serverId === undefined) return;
    this.exchanged.emit(message.options, message.yiaddr);
    if (this.state === 'SELECTING' && type === 'OFFER' && message.yiaddr !== UNSPECIFIED) {
      this.offer = { address: message.yiaddr, server: serverId };
      return this.enter('REQUESTING');
    }
    const awaited =
      this.state === 'REQUESTING'
        ? serverId === this.offer!.server
        : ['REBOOTING', 'RENEWING', 'REBINDING'].includes(this.state);
    if (!awaited) return;
    const lease = type === 'ACK' ? leaseIn(message, this.requestedAt, via) : undefined;
    if (lease) return this.accept(lease);
    if (type !== 'NAK') return;
    const reason = message.options.message ? ` (${message.options.message})` : '';
    this.startOver(`${formatAddress(serverId)} refused it${reason}`, this.startDelay());
  }

  /** A new address is first probed with ARP (RFC 5227 §2.1.1). */
  private accept(lease: Lease): void {
    const { address } = lease;
    if (address === this.lease?.address) return this.bind(lease);
    if (this.lease) this.use(undefined);
    this.candidate = lease;
    this.enter('PROBING');
    if (this.state !== 'PROBING') return;
    this.probe = this.scope.child();
    this.iface.arp.heard.on(this.probe, ({ sender, senderMac, target }) => {
      const isRival = sender === address || (sender === UNSPECIFIED && target === address);
      if (!isRival || senderMac === this.iface.mac) return;
      this.broadcast({ type: 'DECLINE', requestedAddress: address, serverId: lease.server });
      this.startOver(`${formatMac(senderMac)} uses it already`, PAUSE_AFTER_DECLINE);
    });
  }

  private bind(lease: Lease): void {
    const { address, server, seconds } = lease;
    const dev = this.iface.name;
    if (this.lease) this.kernel.emit(RENEWED, { dev, address });
    else this.kernel.emit(BOUND, { dev, address, server, seconds });
    this.enter('BOUND', Math.max(lease.renewAt - this.now, 1));
    this.use(lease);
  }

  private startOver(cause: string, delay: Nanos): void {
    const address = (this.lease ?? this.candidate ?? this.offer)!.address;
    this.kernel.emit(LEASE_LOST, { dev: this.iface.name, address, cause });
    this.use(undefined);
    this.enter('INIT', delay);
  }

  private use(lease: Lease | undefined): void {
    const before = this.lease;
    this.lease = lease;
    this.candidate = undefined;
    if (lease) this.expiry.restart(lease.expiresAt - this.now);
    else this.expiry.stop();
    this.kernel.changeAddresses(this.iface, before ? [before] : [], lease ? [lease] : []);
    this.changed.emit();
  }
}
