import type { Frame } from '../../net/frame.ts';
import type { Drop, Network, RouteChoice, SwitchChoice } from '../../net/network.ts';
import type { Scope } from '../../sim/scope.ts';
import { MILLISECOND, type Nanos, SECOND } from '../../sim/time.ts';
import { eventsOf } from '../../sim/trace.ts';
import { DENIED } from '../../stack/netfilter/events.ts';
import { type Address, UNSPECIFIED } from '../../wire/address.ts';
import { read16 } from '../../wire/bytes.ts';
import { destinationMac, ETHERTYPE_ARP, etherType, formatMac, type Mac } from '../../wire/ethernet.ts';
import { isIcmpError } from '../../wire/icmp.ts';
import { isIcmpv6Error } from '../../wire/icmpv6.ts';
import {
  ipDestination,
  ipPayload,
  ipProtocol,
  ipSource,
  PROTOCOL_ICMP,
  PROTOCOL_UDP,
} from '../../wire/ipv4.ts';
import { holdsIpv6, ipv6Destination, ipv6Source, PROTOCOL_ICMPV6, upperLayer } from '../../wire/ipv6.ts';
import { isNdp } from '../../wire/ndp.ts';
import { UDP_FIELD } from '../../wire/udp.ts';
import { isTagged } from '../../wire/vlan.ts';

const PATIENCE: Nanos = 20 * SECOND;
/** How long after a switch has dropped one copy of a flooded packet another may still turn up. */
const STRAGGLERS: Nanos = SECOND;
/** Enough for any tree; a packet in a loop would add more for ever. */
const MOST_SWITCHES = 256;
const LOOK_EVERY: Nanos = MILLISECOND;

const event = eventsOf('why');
const UNCLAIMED = event<Mac>('unclaimed', (mac) => `no node took in the frame for ${formatMac(mac)}`);
export const UNANSWERED = event('unanswered', () => 'it was taken in, and not answered');

/** What became of one packet. */
export interface Leg {
  /** One that is `inside` a tunnel was chosen for the outer packet. */
  readonly hops: (RouteChoice & { readonly inside?: string })[];
  /** As a `Loss` has it. */
  outer?: RouteChoice;
  /** The tunnels that it is in now, outermost last. */
  readonly tunnels: string[];
  /** Each with the number of hops before it. */
  readonly switches: (SwitchChoice & { readonly after: number })[];
  /** A switch's drop, which is the packet's end unless another copy gets further. */
  discard?: { drop: Drop; time: Nanos };
  /** As the packet last had them; NAT changes them on the way. */
  source: Address;
  destination: Address;
  /** The same for a UDP datagram's ports. */
  ports?: { source: number; destination: number };
  deliveredTo?: string;
  drop?: Drop;
  /** As a `Loss` has it. */
  deniedDiscovery?: Drop[];
  /** Where it was last put on a wire, and for whom. */
  lastSent?: { segment: string; to: Mac };
}

/** A probe, the reply to it, and the ICMP error about it. */
export interface Trip {
  readonly request: Leg;
  reply?: Leg;
  error?: Leg;
}

function newLeg(): Leg {
  return { hops: [], tunnels: [], switches: [], source: UNSPECIFIED, destination: UNSPECIFIED };
}

function isUnderWay(leg: Leg | undefined): leg is Leg {
  return leg !== undefined && leg.drop === undefined && leg.deliveredTo === undefined;
}

function reportsError({ bytes }: Frame): boolean {
  if (holdsIpv6(bytes)) return isIcmpv6Error(icmpv6TypeOf(bytes));
  return ipProtocol(bytes) === PROTOCOL_ICMP && isIcmpError(ipPayload(bytes)[0]);
}

/** NaN for another protocol. */
function icmpv6TypeOf(bytes: Uint8Array): number {
  const upper = upperLayer(bytes);
  return upper?.protocol === PROTOCOL_ICMPV6 ? upper.payload[0] : Number.NaN;
}

function udpPortsOf(bytes: Uint8Array): Leg['ports'] {
  const upper = holdsIpv6(bytes)
    ? upperLayer(bytes)
    : { protocol: ipProtocol(bytes), payload: ipPayload(bytes) };
  if (upper?.protocol !== PROTOCOL_UDP) return undefined;
  const { payload } = upper;
  return {
    source: read16(payload, UDP_FIELD.sourcePort),
    destination: read16(payload, UDP_FIELD.destinationPort),
  };
}

function findsNeighbors({ bytes }: Frame): boolean {
  return etherType(bytes) === ETHERTYPE_ARP || (holdsIpv6(bytes) && isNdp(icmpv6TypeOf(bytes)));
}

/** Sorts frames into the legs of a trip, by the labels that they carry. */
class Tracker {
  readonly trip: Trip = { request: newLeg() };
  private readonly legs = new Map<number, Leg>();
  /** Once wrapped, these would pass for replies. */
  private readonly arps = new Set<number>();
  private requestId: number | undefined;

  constructor(network: Network, scope: Scope) {
    network.routed.on(scope, (frame, choice) => {
      const leg = this.legOf(frame);
      if (isUnderWay(leg))
        leg.outer = leg.tunnels.length > 0 && leg.hops.at(-1)?.node === choice.node ? choice : undefined;
      // The fragments and duplicates of a packet pass a router one after another.
      if (isUnderWay(leg) && leg.hops.at(-1)?.node !== choice.node)
        leg.hops.push({ ...choice, inside: leg.tunnels.at(-1) });
      if (leg) leg.discard = undefined;
    });
    network.switched.on(scope, (frame, choice) => {
      const leg = this.legOf(frame);
      if (!isUnderWay(leg) || leg.switches.length >= MOST_SWITCHES) return;
      const after = leg.hops.length;
      const known = leg.switches.findIndex(
        (each) => each.after === after && each.node === choice.node && each.from === choice.from,
      );
      if (known < 0) leg.switches.push({ ...choice, after });
      else if (choice.byProgram && leg.switches[known].to !== choice.to)
        leg.switches[known] = { ...choice, after, to: undefined };
    });
    network.tunnelled.on(scope, (frame, { dev, entering }) => {
      const leg = this.legs.get(frame.id);
      // Only the outer packet has arrived.
      if (leg && !entering) leg.deliveredTo = undefined;
      if (!entering) leg?.tunnels.pop();
      const tunnels = this.legOf(frame)?.tunnels;
      if (entering && tunnels?.at(-1) !== dev) tunnels?.push(dev);
    });
    network.sent.on(scope, (frame, port) => {
      const leg = this.legOf(frame);
      if (leg) leg.lastSent = { segment: port.segment.name, to: destinationMac(frame.bytes) };
    });
    network.delivered.on(scope, (frame, node) => {
      const leg = this.legOf(frame);
      if (leg) Object.assign(leg, { deliveredTo: node, drop: undefined });
    });
    network.dropped.on(scope, (frame, drop) => {
      if (drop.reason === DENIED && findsNeighbors(frame))
        ((this.trip.reply ?? this.trip.request).deniedDiscovery ??= []).push(drop);
      const leg = this.legOf(frame);
      if (leg && drop.reason.topic === 'bridge') leg.discard ??= { drop, time: scope.sim.now };
      else if (leg && (leg.deliveredTo === undefined || leg.deliveredTo === drop.place)) leg.drop ??= drop;
    });
  }

  /** Call this just before the probe is sent. */
  expect(id: number): void {
    this.requestId = id;
    this.legs.set(id, this.trip.request);
  }

  private legOf(frame: Frame): Leg | undefined {
    const { trip, legs } = this;
    if (isTagged(frame.bytes)) return legs.get(frame.id);
    if (findsNeighbors(frame)) this.arps.add(frame.id);
    if (this.arps.has(frame.id)) return undefined;
    // A tunnel's entrance passes an error on.
    if (!legs.has(frame.id) && trip.error && legs.get(frame.parent) === trip.error && reportsError(frame))
      legs.set(frame.id, (trip.error = newLeg()));
    if (!legs.has(frame.id) && frame.parent === this.requestId) {
      const role = reportsError(frame) ? 'error' : 'reply';
      if (!trip[role]) legs.set(frame.id, (trip[role] = newLeg()));
    }
    const leg = legs.get(frame.id);
    if (leg && !frame.corrupted && isUnderWay(leg)) {
      const { bytes } = frame;
      leg.source = holdsIpv6(bytes) ? ipv6Source(bytes) : ipSource(bytes);
      leg.destination = holdsIpv6(bytes) ? ipv6Destination(bytes) : ipDestination(bytes);
      leg.ports = udpPortsOf(bytes);
    }
    return leg;
  }
}

/** Sends a real packet, and watches it and its answers until each has arrived or is lost. */
export async function follow(network: Network, owner: Scope, send: (scope: Scope) => void): Promise<Trip> {
  const scope = owner.child();
  const tracker = new Tracker(network, scope);
  const { trip } = tracker;
  tracker.expect(network.nextId);
  send(scope);
  const giveUpAt = scope.sim.now + PATIENCE;
  const underWay = (): Leg[] => [trip.request, trip.reply, trip.error].filter(isUnderWay);
  const mayArrive = ({ discard }: Leg): boolean => !discard || scope.sim.now < discard.time + STRAGGLERS;
  while (underWay().some(mayArrive) && scope.sim.now < giveUpAt) await scope.sleep(LOOK_EVERY);
  for (const leg of underWay()) {
    leg.drop = leg.discard?.drop ?? {
      place: leg.lastSent?.segment ?? 'its sender',
      reason: UNCLAIMED,
      data: leg.lastSent?.to ?? 0,
    };
  }
  scope.close();
  return trip;
}
