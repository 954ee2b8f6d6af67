// PIM on one interface: hellos, neighbours and the DR (RFC 3973 §4.3, RFC 7761 §4.3), and the members that IGMP finds there.
import type { Random } from '../../sim/random.ts';
import type { Scope, Timer } from '../../sim/scope.ts';
import { MILLISECOND, type Nanos } from '../../sim/time.ts';
import type { Device } from '../../stack/devices/device.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { type Ipv4, formatAddress } from '../../wire/address.ts';
import { INTERNETWORK_CONTROL } from '../../wire/diffserv.ts';
import { PROTOCOL_PIM } from '../../wire/ipv4.ts';
import { encodePim } from '../../wire/pim/encode.ts';
import {
  ALL_PIM_ROUTERS,
  findOption,
  FOREVER,
  type Hello,
  type HelloOption,
  type PimMessage,
} from '../../wire/pim/messages.ts';
import type { GroupState } from '../igmp/group-state.ts';
import { IgmpRouter } from '../igmp/router.ts';
import { DR_CHANGED, NEIGHBOR_CHANGED } from './events.ts';
import type { LinkConfig, PimConfig } from './tables.ts';
import {
  DEFAULT_HELLO_HOLD_SECONDS,
  fromHoldTime,
  HOLD_TIME_FACTOR,
  OVERRIDE_INTERVAL,
  PROPAGATION_DELAY,
  TRIGGERED_HELLO_DELAY,
  wholeSeconds,
} from './timers.ts';

interface Neighbor {
  readonly liveness: Timer;
  readonly upSince: Nanos;
  readonly hello: Hello;
  readonly heardAt: Nanos;
}

/** What a link needs of its router. */
interface LinkOwner {
  readonly kernel: Kernel;
  readonly config: PimConfig;
  readonly random: Random;
  /** A neighbour has appeared, restarted or gone. */
  neighborChanged(link: Link, address: Ipv4): void;
  membersChanged(group: Ipv4): void;
  drChanged(): void;
}

export class Link {
  readonly name: string;
  readonly address: Ipv4;
  readonly neighbors = new Map<Ipv4, Neighbor>();
  readonly igmp: IgmpRouter | undefined;
  /** The groups that hosts have reported. */
  readonly members: ReadonlyMap<Ipv4, GroupState>;
  /** The designated router, which in sparse mode acts for the link's hosts. */
  dr: Ipv4;
  private readonly generationId: number;
  private readonly periodicHello: Timer;
  /** Runs while a router on the link may not know this one. */
  private readonly triggeredHello: Timer;
  readonly startedAt: Nanos;

  constructor(
    private readonly router: LinkOwner,
    readonly scope: Scope,
    readonly iface: Device,
    public config: LinkConfig,
  ) {
    const { kernel, random } = router;
    this.name = iface.name;
    this.address = iface.address;
    this.startedAt = kernel.sim.now;
    this.generationId = random.uint32();
    this.dr = this.address;
    const { igmp } = config;
    this.igmp =
      igmp &&
      new IgmpRouter(kernel, scope, iface, igmp.timers, igmp.version, (group) =>
        router.membersChanged(group),
      );
    this.members = this.igmp?.groups ?? new Map<Ipv4, GroupState>();
    this.periodicHello = scope.timer('pim hello', () => this.sayHello());
    this.triggeredHello = scope.timer('pim triggered hello', () => this.sayHello());
    this.sayHelloSoon();
    iface.join(scope, ALL_PIM_ROUTERS);
  }

  get isDr(): boolean {
    return this.dr === this.address;
  }

  /** RFC 7761 §4.3.2. Priorities count only if every router has one. True if the DR has changed. */
  electDr(): boolean {
    if (this.router.config.mode !== 'sparse') return false;
    const routers = [
      { address: this.address, priority: this.config.drPriority },
      ...[...this.neighbors].map(([address, { hello }]) => ({
        address,
        priority: findOption(hello, 'drPriority')?.priority,
      })),
    ];
    const byPriority = routers.every(({ priority }) => priority !== undefined);
    const [{ address: dr }] = routers.sort(
      (a, b) => (byPriority ? b.priority! - a.priority! : 0) || b.address - a.address,
    );
    if (dr === this.dr) return false;
    this.dr = dr;
    this.router.kernel.emit(DR_CHANGED, { dev: this.name, dr });
    return true;
  }

  /** Whether every neighbour takes part in state refresh. */
  get refreshCapable(): boolean {
    return [...this.neighbors.values()].every(({ hello }) => findOption(hello, 'stateRefresh'));
  }

  /** How long a router may wait before it overrides a prune, and how long that takes to arrive (§4.3.5). */
  get lanDelays(): { override: Nanos; propagation: Nanos } {
    const options = [...this.neighbors.values()].map(({ hello }) => findOption(hello, 'lanPruneDelay'));
    const agreed = options.every((option) => option !== undefined) ? options : [];
    return {
      override: Math.max(OVERRIDE_INTERVAL, ...agreed.map((option) => option.overrideInterval * MILLISECOND)),
      propagation: Math.max(
        PROPAGATION_DELAY,
        ...agreed.map((option) => option.propagationDelay * MILLISECOND),
      ),
    };
  }

  /** A router takes messages only from its neighbours, so a hello that is due goes first. */
  send(message: PimMessage, to: Ipv4 = ALL_PIM_ROUTERS): void {
    if (this.triggeredHello.running) this.sayHello();
    this.transmit(message, to);
  }

  sayHelloSoon(): void {
    this.triggeredHello.start(this.router.random.integer(0, TRIGGERED_HELLO_DELAY));
  }

  /** §4.3.3. */
  sayGoodbye(): void {
    this.transmit(this.helloWith(0), ALL_PIM_ROUTERS);
  }

  hearHello(address: Ipv4, hello: Hello): void {
    const { now } = this.scope.sim;
    const holdTime = fromHoldTime(findOption(hello, 'holdTime')?.seconds ?? DEFAULT_HELLO_HOLD_SECONDS);
    const known = this.neighbors.get(address);
    if (holdTime === 0) return this.forget(address, 'said goodbye');
    const same =
      known && findOption(known.hello, 'generationId')?.id === findOption(hello, 'generationId')?.id;
    const liveness =
      known?.liveness ?? this.scope.timer('pim neighbor', () => this.forget(address, 'timed out'));
    if (holdTime === Infinity) liveness.stop();
    else liveness.restart(holdTime);
    this.neighbors.set(address, { liveness, hello, heardAt: now, upSince: same ? known.upSince : now });
    if (same && this.electDr()) this.router.drChanged();
    if (same) return;
    this.sayHelloSoon();
    this.announce(address, known ? 'restarted' : 'is up');
  }

  pending(since: Nanos): string | undefined {
    const young = this.scope.sim.now <= this.startedAt + TRIGGERED_HELLO_DELAY;
    if (young || this.triggeredHello.running) return `PIM is greeting its neighbors on ${this.name}`;
    for (const [address, { heardAt, liveness }] of this.neighbors) {
      if (heardAt < since && liveness.running) return `PIM awaits a hello from ${formatAddress(address)}`;
    }
    const mayMissMembers = this.router.config.mode === 'sparse' && this.igmp?.hasHeardAll(since) === false;
    return mayMissMembers ? `IGMP awaits the answers to a query on ${this.name}` : this.igmp?.pending(since);
  }

  private sayHello(): void {
    const { hello = this.router.config.hello, holdTime = hello * HOLD_TIME_FACTOR } = this.config;
    this.triggeredHello.stop();
    if (this.periodicHello.remaining > hello) this.periodicHello.restart(hello);
    this.transmit(this.helloWith(Math.min(FOREVER, wholeSeconds(holdTime))), ALL_PIM_ROUTERS);
  }

  private helloWith(holdSeconds: number): Hello {
    const { mode, stateRefresh } = this.router.config;
    const options: HelloOption[] = [
      { type: 'holdTime', seconds: holdSeconds },
      {
        type: 'lanPruneDelay',
        propagationDelay: PROPAGATION_DELAY / MILLISECOND,
        overrideInterval: OVERRIDE_INTERVAL / MILLISECOND,
      },
      { type: 'generationId', id: this.generationId },
    ];
    if (mode === 'sparse') options.push({ type: 'drPriority', priority: this.config.drPriority });
    else if (stateRefresh > 0) options.push({ type: 'stateRefresh', seconds: wholeSeconds(stateRefresh) });
    return { type: 'hello', options };
  }

  private transmit(message: PimMessage, to: Ipv4): void {
    const { iface, address: source } = this;
    const options = { iface, source, ttl: 1, typeOfService: INTERNETWORK_CONTROL };
    if (iface.up && !this.config.passive)
      this.router.kernel.output.send(to, PROTOCOL_PIM, encodePim(message), options);
  }

  private forget(address: Ipv4, change: string): void {
    this.neighbors.get(address)?.liveness.stop();
    if (this.neighbors.delete(address)) this.announce(address, change);
  }

  private announce(address: Ipv4, change: string): void {
    this.router.kernel.emit(NEIGHBOR_CHANGED, { address, dev: this.name, change });
    this.electDr();
    this.router.neighborChanged(this, address);
  }
}
