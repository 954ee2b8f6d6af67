// A switch that listens to IGMP, and sends a group only to its members and to routers (RFC 4541).
import type { SegmentPlan } from '../../feature/plan.ts';
import type { Frame } from '../../net/frame.ts';
import { Lan } from '../../net/lan.ts';
import type { Port } from '../../net/port.ts';
import type { Segment } from '../../net/segment.ts';
import type { Nanos } from '../../sim/time.ts';
import { NO_SOURCE, passes, type SourceFilter, wantsNothing } from '../../stack/source-filter.ts';
import { type Ipv4, isMulticast, UNSPECIFIED } from '../../wire/address.ts';
import { ETHERTYPE_IPV4, etherType } from '../../wire/ethernet.ts';
import { decodeIgmp, isLinkLocalGroup, maxResponseOf, RECORD_TYPE } from '../../wire/igmp.ts';
import {
  ipDestination,
  ipPayload,
  ipProtocol,
  ipSource,
  ipv4Fault,
  PROTOCOL_IGMP,
  PROTOCOL_PIM,
} from '../../wire/ipv4.ts';
import { filterAfter, recordsIn } from './messages.ts';
import {
  IGMP_SEGMENT,
  membershipInterval,
  querierInterval,
  ROBUSTNESS,
  TENTH,
  timersOf,
} from './settings.ts';
import type { IgmpTimers } from './tables.ts';

/** Ports, each with the sources that it wants, and the time at which it is forgotten. */
type Ports = Map<Port, { readonly filter: SourceFilter; readonly until: Nanos }>;

class SnoopingTable {
  private readonly members = new Map<Ipv4, Ports>();
  /** Where a query or a PIM message has come from. They are kept, since hellos may be far apart. */
  readonly routers = new Set<Port>();
  /** Without a querier members fall silent, and are forgotten; so the switch then floods. */
  private querierUntil: Nanos = 0;
  /** When all members will have answered the first query. */
  private completeAt: Nanos = 0;
  /** Until then a report may answer a query for some sources, and so name only those. */
  private partialUntil: Nanos = 0;

  constructor(
    private readonly lan: Lan,
    public timers: IgmpTimers,
  ) {}

  get filtering(): boolean {
    return this.now >= this.completeAt && this.now < this.querierUntil;
  }

  groups(): Ipv4[] {
    return [...this.members.keys()].filter((group) => this.memberPorts(group).length > 0);
  }

  /** With a source, only those that want it. */
  memberPorts(group: Ipv4, source?: Ipv4): Port[] {
    const { now } = this;
    const ports = this.members.get(group);
    if (!ports) return [];
    for (const [port, { until }] of ports) if (until <= now) ports.delete(port);
    return [...ports.keys()].filter(
      (port) => source === undefined || passes(ports.get(port)!.filter, source),
    );
  }

  /** The ports that get the frame; `undefined` floods it. */
  snoop(frame: Frame, from: Port): Iterable<Port> | undefined {
    const { bytes } = frame;
    if (etherType(bytes) !== ETHERTYPE_IPV4 || ipv4Fault(bytes)) return undefined;
    const group = ipDestination(bytes);
    if (!isMulticast(group)) return undefined;
    if (ipProtocol(bytes) === PROTOCOL_IGMP) return this.learn(ipPayload(bytes), from);
    if (ipProtocol(bytes) === PROTOCOL_PIM) this.routers.add(from);
    if (isLinkLocalGroup(group) || !this.filtering) return undefined;
    return [
      ...this.routers,
      ...this.memberPorts(group, ipSource(bytes)).filter((port) => !this.routers.has(port)),
    ];
  }

  private get now(): Nanos {
    return this.lan.network.sim.now;
  }

  private learn(payload: Uint8Array, from: Port): Iterable<Port> | undefined {
    const { now, timers } = this;
    const result = decodeIgmp(payload);
    if (!result.ok) return undefined;
    const message = result.value;
    if (message.type === 'query') {
      this.routers.add(from);
      if (message.v3?.sources.length) this.partialUntil = now + ROBUSTNESS * maxResponseOf(message) * TENTH;
      if (message.group !== UNSPECIFIED) return undefined;
      if (now >= this.querierUntil) this.completeAt = now + maxResponseOf(message) * TENTH;
      this.querierUntil = now + querierInterval(timers);
      return undefined;
    }
    for (const record of recordsIn(message)) {
      const { group } = record;
      const ports = this.members.get(group) ?? (new Map() as Ports);
      const known = ports.get(from);
      const isWhole = record.type === RECORD_TYPE.isInclude && now >= this.partialUntil;
      const filter = filterAfter(known && known.until > now && !isWhole ? known.filter : NO_SOURCE, record);
      // A port has one node behind it, so a leave takes effect at once.
      if (wantsNothing(filter)) ports.delete(from);
      else ports.set(from, { filter, until: now + membershipInterval(timers) });
      if (ports.size > 0) this.members.set(group, ports);
      else this.members.delete(group);
    }
    // A host that heard another's report would hold back its own, and stay unknown to the switch (§2.1.1).
    return now < this.querierUntil ? this.routers : undefined;
  }
}

/** What a switch has learned outlasts a change of configuration. */
const tables = new WeakMap<Segment, SnoopingTable>();

export function snoopingTableOf(segment: Segment): SnoopingTable | undefined {
  return tables.get(segment);
}

export function equipSwitch(segment: Segment, plan: SegmentPlan): void {
  if (!(segment instanceof Lan)) return;
  if (!IGMP_SEGMENT.of(plan)?.snooping) {
    if (tables.delete(segment)) segment.snooper = undefined;
    return;
  }
  const table = tables.get(segment) ?? new SnoopingTable(segment, timersOf(plan));
  table.timers = timersOf(plan);
  tables.set(segment, table);
  segment.snooper = (frame, from) => table.snoop(frame, from);
}
