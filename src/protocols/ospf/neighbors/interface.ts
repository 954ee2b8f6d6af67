// An OSPF interface and its state machine (RFC 2328 §9).
import type { Scope, Timer } from '../../../sim/scope.ts';
import type { Nanos } from '../../../sim/time.ts';
import type { Device } from '../../../stack/devices/device.ts';
import { type Address, contains, type Ipv4, isIpv4, prefixOf, UNSPECIFIED } from '../../../wire/address.ts';
import { INTERNETWORK_CONTROL } from '../../../wire/diffserv.ts';
import { PROTOCOL_OSPF } from '../../../wire/ipv4.ts';
import type { OspfMessage } from '../../../wire/ospf/packet.ts';
import type { Area } from '../area.ts';
import { type InterfaceConfig, subnetsOf } from '../config/interfaces.ts';
import { LAN_HELLO_SPREAD, PROMPT_HELLO } from '../constants.ts';
import { elect, handleOf } from './election.ts';
import type { Refused } from '../events.ts';
import { sendHello } from './hello.ts';
import type { Neighbor } from './neighbor.ts';
import { Database } from '../flooding/database.ts';
import { Outbox } from '../flooding/outbox.ts';
import type { Router } from '../router.ts';

export type InterfaceState = 'Down' | 'Passive' | 'Waiting' | 'Point-to-point' | 'DROther' | 'Backup' | 'DR';

/** A virtual link's packets cross other routers. */
const VIRTUAL_LINK_TTL = 64;
/** Above those of any devices. */
const VIRTUAL_LINK_IDS = 0x8000_0000;

export class OspfInterface {
  state: InterfaceState = 'Down';
  /** Those of the kernel's interface when this one came up. */
  address: Address = UNSPECIFIED;
  length = 32;
  /** What Hellos name it by, as `dr` and `bdr` do. */
  handle: Ipv4 = UNSPECIFIED;
  dr: Ipv4 = UNSPECIFIED;
  bdr: Ipv4 = UNSPECIFIED;
  neighbors: readonly Neighbor[] = [];
  /** The routers whose Hellos it turns down, by address, and until when each counts as present. */
  readonly refusals = new Map<Address, { refused: Refused; until: Nanos }>();
  /** When it last came up or lost a neighbour: from then on, it listens for who else is there. */
  listeningSince: Nanos = 0;
  electedAt: Nanos = 0;
  /** The LSAs of link scope, in OSPFv3. */
  readonly database: Database | undefined;
  readonly outbox: Outbox;
  readonly helloTimer: Timer;
  private readonly waitTimer: Timer;
  private readonly electionTimer: Timer;
  /** Each is open for as long as it receives that multicast group. */
  private allSpfRouters: Scope | undefined = undefined;
  private allDRouters: Scope | undefined = undefined;

  constructor(
    readonly router: Router,
    /** For a virtual link, which has no device, the loopback. */
    readonly link: Device,
    readonly area: Area,
    public config: InterfaceConfig,
  ) {
    const { scope } = router;
    this.database = router.version.lsas.ofInterface && new Database(router, this);
    this.outbox = new Outbox(this);
    this.helloTimer = scope.timer('ospf hello', () => {
      this.helloTimer.restart(this.config.hello);
      sendHello(this);
    });
    this.waitTimer = scope.timer('ospf wait', () => this.elect());
    this.electionTimer = scope.timer('ospf election', () => this.elect());
  }

  get name(): string {
    return this.config.name;
  }

  /** What the router-LSA names it by: its address in OSPFv2, and its interface ID in OSPFv3. */
  get id(): number {
    if (isIpv4(this.address)) return this.address;
    return this.config.virtual ? VIRTUAL_LINK_IDS + this.config.virtual.index : this.link.index;
  }

  /** All that it floods. */
  get databases(): Database[] {
    const { area, database, router } = this;
    return [
      ...(database ? [database] : []),
      area.database,
      ...(this.carriesExternals ? [router.externals] : []),
    ];
  }

  get broadcast(): boolean {
    return this.config.network === 'broadcast';
  }

  /** Whether it is meant to have several neighbours. */
  get multiAccess(): boolean {
    return this.broadcast || this.config.network === 'point-to-multipoint';
  }

  /** AS-external-LSAs cross a virtual link's area by themselves (§15). */
  get carriesExternals(): boolean {
    return this.area.type === 'normal' && !this.config.virtual;
  }

  /** Whether it sends and receives OSPF packets. */
  get speaking(): boolean {
    return this.state !== 'Down' && this.state !== 'Passive';
  }

  get electing(): boolean {
    return this.state === 'Waiting' || this.electionTimer.running;
  }

  /** Where floods and delayed acknowledgments go (§13.3, step 5). */
  get floodAddress(): Address {
    const { allDRouters, allSpfRouters } = this.router.version.codec;
    return this.state === 'DROther' || this.state === 'Waiting' ? allDRouters : allSpfRouters;
  }

  /** Whether an address is on its link, by its own addresses. */
  reaches(address: Address): boolean {
    if (contains(prefixOf(this.address, this.length), address)) return true;
    return !isIpv4(address) && subnetsOf(this.config).some((subnet) => contains(subnet, address));
  }

  /** Where LSAs of a type belong, or undefined if it does not carry them. */
  databaseFor(type: number): Database | undefined {
    const { area, router } = this;
    const scope = router.version.codec.scopeOf(type);
    if (scope === 'area' || (scope === 'nssa' && area.type === 'nssa')) return area.database;
    if (scope === 'as') return area.type === 'normal' ? router.externals : undefined;
    return scope === 'link' ? this.database : undefined;
  }

  currentRefusals(): Refused[] {
    return [...this.refusals.values()]
      .filter(({ until }) => until > this.router.now)
      .map(({ refused }) => refused);
  }

  /** Follows the carrier and the address of the kernel's interface. */
  refresh(): void {
    const { address, length } = this.config;
    const usable = this.link.up && address !== UNSPECIFIED && this.router.id !== UNSPECIFIED;
    if (!usable || address !== this.address || length !== this.length) this.down();
    if (usable && this.state === 'Down') this.up();
  }

  down(): void {
    if (this.state === 'Down') return;
    this.enter('Down');
    for (const neighbor of this.neighbors) neighbor.kill('its interface went down');
    for (const timer of [this.helloTimer, this.waitTimer, this.electionTimer]) timer.stop();
    this.dr = this.bdr = UNSPECIFIED;
    this.refusals.clear();
    this.outbox.clear();
    this.allSpfRouters?.close();
  }

  /** Whether it can follow a new configuration without starting again. */
  canTake({ passive, network, mtu, virtual }: InterfaceConfig): boolean {
    const { config } = this;
    if (virtual) return virtual.peer === config.virtual?.peer;
    return passive === config.passive && network === config.network && mtu === config.mtu;
  }

  /** Takes a new cost, priority or timers, none of which needs a restart. */
  adjust(config: InterfaceConfig): void {
    const old = this.config;
    this.config = config;
    if (old.priority === config.priority && old.hello === config.hello && old.dead === config.dead) return;
    this.neighborChange();
    this.helloSoon();
  }

  /** Tells the neighbours of a change without waiting out the Hello interval. */
  helloSoon(): void {
    if (!this.speaking || this.helloTimer.remaining <= PROMPT_HELLO + LAN_HELLO_SPREAD) return;
    const spread = this.broadcast ? this.router.random.integer(0, LAN_HELLO_SPREAD) : 0;
    this.helloTimer.restart(PROMPT_HELLO + spread);
  }

  backupSeen(): void {
    if (this.state === 'Waiting') this.electionTimer.start(0);
  }

  neighborChange(): void {
    if (this.broadcast && this.speaking && this.state !== 'Waiting') this.electionTimer.start(0);
  }

  /** How many bytes of its list a packet of this kind has room for. */
  roomIn(kind: OspfMessage['kind']): number {
    return this.config.mtu - this.router.version.codec.overhead(this, kind);
  }

  /** On a point-to-point link every packet goes to AllSPFRouters (§8.1). */
  send(destination: Address, message: OspfMessage): void {
    const { kernel, version } = this.router;
    const { virtual } = this.config;
    const to = virtual?.address ?? (this.multiAccess ? destination : version.codec.allSpfRouters);
    kernel.layerFor(to).send(to, PROTOCOL_OSPF, version.codec.encode(this, message, to), {
      source: this.address,
      iface: virtual ? undefined : this.link,
      ttl: virtual ? VIRTUAL_LINK_TTL : 1,
      typeOfService: INTERNETWORK_CONTROL,
    });
  }

  private up(): void {
    const { config } = this;
    this.address = config.address;
    this.length = config.length;
    this.handle = handleOf(this.router.id, config.address);
    this.listeningSince = this.router.now;
    if (config.passive) return this.enter('Passive');
    if (!config.virtual) this.allSpfRouters = this.join(this.router.version.codec.allSpfRouters);
    this.helloTimer.restart(0);
    if (!this.broadcast) return this.enter('Point-to-point');
    if (config.priority === 0) return this.enter('DROther');
    this.waitTimer.restart(config.dead);
    this.enter('Waiting');
  }

  private elect(): void {
    const { router, handle } = this;
    this.waitTimer.stop();
    const self = { id: router.id, handle, priority: this.config.priority, dr: this.dr, bdr: this.bdr };
    const voters = this.neighbors.filter((neighbor) => neighbor.reached('2-Way'));
    const { dr, bdr } = elect(self, voters);
    if (dr === handle) this.enter('DR');
    else this.enter(bdr === handle ? 'Backup' : 'DROther');
    if (dr === this.dr && bdr === this.bdr) return;
    this.dr = dr;
    this.bdr = bdr;
    this.electedAt = router.now;
    router.kernel.emit(router.events.elected, { dev: this.name, dr, bdr });
    router.origination.request();
    this.helloSoon();
    for (const neighbor of voters) neighbor.reviewAdjacency();
  }

  private enter(state: InterfaceState): void {
    if (state === this.state) return;
    const { router } = this;
    router.kernel.emit(router.events.interfaceChanged, { dev: this.name, from: this.state, to: state });
    this.state = state;
    this.allDRouters?.close();
    if (state === 'DR' || state === 'Backup') this.allDRouters = this.join(router.version.codec.allDRouters);
    router.origination.request();
    router.calculation.request();
  }

  private join(group: Address): Scope {
    const membership = this.router.scope.child();
    this.link.join(membership, group);
    return membership;
  }
}
