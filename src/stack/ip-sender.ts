import type { Frame } from '../net/frame.ts';
import { hashText } from '../sim/hash.ts';
import { MICROSECOND, MINUTE, type Nanos } from '../sim/time.ts';
import type { Address, Prefix } from '../wire/address.ts';
import { ETHERNET_HEADER } from '../wire/ethernet.ts';
import { MAX_IPV4_PACKET } from '../wire/ipv4.ts';
import type { Device } from './devices/device.ts';
import { BLACKHOLE, PATH_MTU_LEARNED, REFUSED_BY_ROUTE } from './events.ts';
import type { IpReceiver } from './ip-receiver.ts';
import type { Kernel } from './kernel.ts';
import type { NetworkLayer, SendFailure, SendOptions } from './network-layer.ts';
import type { NextHop, Route } from './routes.ts';

/** RFC 1191 §6.3, RFC 8201 §4. */
const PATH_MTU_LIFETIME: Nanos = 10 * MINUTE;
/** Not zero, so that two programs that talk on one node still let time pass. */
const LOOPBACK_DELAY: Nanos = 10 * MICROSECOND;

export const NO_OPTIONS: SendOptions = {};

/** What the output of IPv4 and of IPv6 have in common: the choice among next hops, the path's MTU and the filters. */
export abstract class IpSender<Kind extends Address> implements NetworkLayer {
  /** Differs from node to node, or all routers would split their flows alike. */
  protected readonly flowSalt: number;
  private readonly pathMtus = new Map<Kind, { mtu: number; until: Nanos }>();

  constructor(
    protected readonly kernel: Kernel,
    private readonly input: IpReceiver<Kind>,
    readonly headerLength: number,
    private readonly leastMtu: number,
  ) {
    this.flowSalt = hashText(kernel.name) | 0;
  }

  /** The interface that a packet would leave by; with equal-cost routes, the first. */
  abstract interfaceFor(destination: Kind): Device | undefined;

  abstract sourceFor(destination: Kind, options?: SendOptions): Address;

  abstract sendPacket(
    frame: Frame,
    source: Address,
    destination: Kind,
    protocol: number,
    options?: SendOptions,
  ): SendFailure | undefined;

  pathMtu(destination: Kind, iface = this.interfaceFor(destination)): number {
    const own = iface ? this.mtuOf(iface) : MAX_IPV4_PACKET;
    const learned = this.pathMtus.size > 0 ? this.pathMtus.get(destination) : undefined;
    return learned && learned.until > this.kernel.sim.now ? Math.min(own, learned.mtu) : own;
  }

  learnPathMtu(destination: Kind, mtu: number): void {
    if (mtu < this.leastMtu || mtu >= this.pathMtu(destination)) return;
    this.pathMtus.set(destination, { mtu, until: this.kernel.sim.now + PATH_MTU_LIFETIME });
    this.kernel.emit(PATH_MTU_LEARNED, { destination, mtu });
  }

  send(
    destination: Kind,
    protocol: number,
    payload: Uint8Array,
    options = NO_OPTIONS,
  ): SendFailure | undefined {
    const frame = this.newPacket((options.options?.length ?? 0) + payload.length);
    frame.bytes.set(payload, frame.bytes.length - payload.length);
    return this.sendPacket(frame, this.sourceFor(destination, options), destination, protocol, options);
  }

  newPacket(payloadLength: number): Frame {
    return this.kernel.newFrame(ETHERNET_HEADER + this.headerLength + payloadLength);
  }

  refusePort(frame: Frame): void {
    this.kernel.icmp.sendError(frame, 'port unreachable');
  }

  /** The next hop for the packet's flow. A blackhole has none, and drops it. */
  chooseHop(frame: Frame, route: Route): NextHop | undefined {
    const { nextHops } = route;
    if (nextHops.length === 0) return this.refuse(frame, route);
    const hop = nextHops[nextHops.length === 1 ? 0 : shareOf(this.flowHash(frame.bytes), route)];
    if (this.kernel.network.routed.heard) this.tellChoice(frame, route, hop);
    return hop;
  }

  protected abstract destinationOf(bytes: Uint8Array): Kind;

  protected abstract flowHash(bytes: Uint8Array): number;

  protected mtuOf(iface: Device): number {
    return iface.mtu;
  }

  protected passesOutput(frame: Frame, options: SendOptions): boolean {
    const to = options.iface ?? this.interfaceFor(this.destinationOf(frame.bytes));
    return !to || this.input.filters.every((filter) => filter.output?.(frame, to) ?? true);
  }

  protected passesPostrouting(frame: Frame, to: Device): boolean {
    return this.input.filters.length === 0 || this.input.mayLeave(frame, to, undefined);
  }

  protected loopBack(frame: Frame, iface: Device): void {
    const { network, scope } = this.kernel;
    scope.after('loopback', LOOPBACK_DELAY, () => {
      network.cause = frame.id;
      this.input.admit(frame, iface);
      network.cause = 0;
    });
  }

  private refuse(frame: Frame, { refusal }: Route): undefined {
    const prefix = this.matchedPrefix(frame);
    if (refusal) this.kernel.drop(frame, REFUSED_BY_ROUTE, { prefix, refusal });
    else this.kernel.drop(frame, BLACKHOLE, prefix);
  }

  private tellChoice(frame: Frame, { protocol }: Route, { via, iface }: NextHop): void {
    const { network, name } = this.kernel;
    const prefix = this.matchedPrefix(frame);
    network.routed.emit(frame, { node: name, prefix, protocol, via, dev: iface.name });
  }

  private matchedPrefix(frame: Frame): Prefix {
    return this.kernel.routes.active.matches(this.destinationOf(frame.bytes))[0];
  }
}

/** The index of the next hop that a flow's hash falls to. */
function shareOf(hash: number, { nextHops, weights }: Route): number {
  if (weights === undefined) return hash % nextHops.length;
  let total = 0;
  for (const weight of weights) total += weight;
  let index = 0;
  for (let rest = hash % total; rest >= weights[index]; index++) rest -= weights[index];
  return index;
}
