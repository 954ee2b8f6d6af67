import type { World } from '../../feature/world.ts';
import type { Moment } from '../../lab/session.ts';
import type { Frame } from '../../net/frame.ts';
import type { Drop, RouteChoice } from '../../net/network.ts';
import type { Port } from '../../net/port.ts';
import { Signal } from '../../sim/signal.ts';
import { MEBIBYTE } from '../../text/files.ts';
import { concatenate } from '../../wire/bytes.ts';
import { type FrameSummary, summariseFrame } from '../../wire/dissect/describe.ts';
import { type Dissect, dissectWith, type Layer } from '../../wire/dissect/dissect.ts';
import {
  ETHERNET_HEADER,
  etherType,
  ETHERTYPE_IPV4,
  ETHERTYPE_IPV6,
  sourceMac,
  writeEthernet,
} from '../../wire/ethernet.ts';
import { holdsIpv6 } from '../../wire/ipv6.ts';
import { interfaceBlock, packetBlock, sectionBlock } from '../../wire/pcap/write.ts';
import { type Fate, Fates, noted } from './fates.ts';
import { Ring } from './ring.ts';

const KEPT_BYTES = 24 * MEBIBYTE;
/** About what a record takes beside its frame. */
const RECORD_BYTES = 400;
const KEPT_WAYPOINTS = 60_000;

/** A packet was seen at a node or on a segment. */
interface Sighting extends Required<Moment> {
  /** Counts up through all sightings. */
  readonly sequence: number;
  /** The packet's, at every hop. */
  readonly id: number;
  readonly place: string;
}

/** A frame that was sent from a port, or else dropped. */
export interface Captured extends Sighting {
  readonly parent: number;
  readonly bytes: Uint8Array;
  readonly port: Port | undefined;
  readonly drop: Drop | undefined;
  readonly fate: Fate;
  readonly dissect: Dissect;
  summary?: FrameSummary;
}

/** A packet was routed, or else delivered. */
export interface Waypoint extends Sighting {
  readonly route: RouteChoice | undefined;
}

export function layersOf({ bytes, dissect }: Captured): Layer[] {
  return dissect(bytes);
}

export function summaryOf(frame: Captured): FrameSummary {
  return (frame.summary ??= summariseFrame(layersOf(frame)));
}

export const PORT_FIELDS = new Set(['tcp.srcport', 'tcp.dstport', 'udp.srcport', 'udp.dstport']);

/** The values of the header fields with these names, leaving out those that an ICMP error quotes. */
export function valuesOf(frame: Captured, names: ReadonlySet<string>): string[] {
  const values: string[] = [];
  for (const { quoted, fields } of layersOf(frame)) {
    if (quoted) continue;
    for (const { name, value } of fields)
      if (name !== undefined && names.has(name)) values.push(String(value));
  }
  return values;
}

/** A packet that its own sender drops has no Ethernet header yet. The copy gets its type, so that it can be decoded. */
function copyOf({ bytes }: Frame, isDropped: boolean): Uint8Array {
  const copy = Buffer.from(bytes);
  if (isDropped && copy.length > ETHERNET_HEADER && etherType(copy) === 0 && sourceMac(copy) === 0)
    writeEthernet(copy, 0, 0, holdsIpv6(copy) ? ETHERTYPE_IPV6 : ETHERTYPE_IPV4);
  return copy;
}

/** Copies each frame that is sent or dropped, and notes what becomes of its packet. It keeps no frame itself. */
export class Tap {
  readonly added = new Signal<[Captured]>();
  /** How many sightings there have been. */
  sequence = 0;
  protected readonly fates = new Fates();
  private readonly dissect: Dissect;

  constructor(protected readonly world: World) {
    const { network, scope } = world;
    this.dissect = dissectWith(world.features);
    network.sent.on(scope, (frame, port) => this.capture(frame, port.node, port, undefined));
    network.dropped.on(scope, (frame, drop) => this.capture(frame, drop.place, undefined, drop));
    network.received.on(scope, ({ id }, port) => {
      const fate = this.fates.find(id);
      if (fate) fate.takers = noted(fate.takers, port);
    });
    network.delivered.on(scope, ({ id }, node) => {
      const fate = this.fates.find(id);
      if (fate) fate.reached = noted(fate.reached, node);
    });
  }

  private capture(frame: Frame, place: string, port: Port | undefined, drop: Drop | undefined): void {
    const { now: time, events } = this.world.sim;
    const { id, parent } = frame;
    const { dissect, fates } = this;
    const bytes = copyOf(frame, drop !== undefined);
    const fate = fates.find(id) ?? fates.begin(frame);
    const sequence = (fate.latest = this.sequence++);
    if (port) fate.senders = noted(fate.senders, port);
    if (drop) fate.drops = noted(fate.drops, drop);
    this.added.emit({ time, events, sequence, id, place, parent, bytes, port, drop, fate, dissect });
  }
}

/** The latest frames of a run. */
export class PacketLog extends Tap {
  readonly frames = new Ring<Captured>(
    KEPT_BYTES,
    ({ bytes }) => bytes.length + RECORD_BYTES,
    ({ fate, sequence }) => fate.latest === sequence && this.fates.forget(fate),
  );
  private readonly waypoints = new Ring<Waypoint>(KEPT_WAYPOINTS);

  constructor(world: World) {
    super(world);
    const { network, scope } = world;
    this.added.on(scope, (frame) => this.frames.push(frame));
    network.routed.on(scope, (frame, route) => this.pass(frame, route.node, route));
    network.delivered.on(scope, (frame, node) => this.pass(frame, node, undefined));
  }

  /** All that is remembered of one packet, in order. */
  journeyOf(id: number): (Captured | Waypoint)[] {
    const isIt = (sighting: Sighting): boolean => sighting.id === id;
    return [...this.frames.filter(isIt), ...this.waypoints.filter(isIt)].sort(
      (a, b) => a.sequence - b.sequence,
    );
  }

  /** The first frame of each packet that this one's arrival made a node send. */
  answersTo(id: number): Captured[] {
    const firsts = new Map<number, Captured>();
    for (const frame of this.frames.filter(({ parent }) => parent === id)) {
      if (!firsts.has(frame.id)) firsts.set(frame.id, frame);
    }
    return [...firsts.values()];
  }

  /** Frames that were sent, as a pcapng file. */
  toPcapng(frames: readonly Captured[]): Uint8Array {
    const names = [...this.world.segments.keys()];
    const indexes = new Map(names.map((name, index) => [name, index]));
    const packets = frames.map(({ port, time, bytes }) =>
      packetBlock(indexes.get(port!.segment.name)!, time, bytes),
    );
    return concatenate([sectionBlock(), ...names.map(interfaceBlock), ...packets]);
  }

  private pass({ id }: Frame, place: string, route: RouteChoice | undefined): void {
    const { now: time, events } = this.world.sim;
    this.waypoints.push({ time, events, sequence: this.sequence++, id, place, route });
  }
}
