// PIM Sparse Mode (RFC 7761). A `Group` has a `SharedTree` and a `SourceTree` for each source. Both are an
// `Entry`, with the machines of upstream.ts, downstream.ts and assert.ts.
import type { Frame } from '../../../net/frame.ts';
import type { Scope } from '../../../sim/scope.ts';
import type { Nanos } from '../../../sim/time.ts';
import { MALFORMED } from '../../../stack/events.ts';
import type { IpPacket } from '../../../stack/ipv4/input.ts';
import type { Outlets } from '../../../stack/multicast-forwarder.ts';
import { type Ipv4, isMulticast, UNSPECIFIED } from '../../../wire/address.ts';
import { allocate, concatenate } from '../../../wire/bytes.ts';
import { INTERNETWORK_CONTROL } from '../../../wire/diffserv.ts';
import { ETHERNET_HEADER } from '../../../wire/ethernet.ts';
import { isLinkLocalGroup } from '../../../wire/igmp.ts';
import { ipDestination, ipSource, IPV4_HEADER, ipv4Fault, PROTOCOL_PIM } from '../../../wire/ipv4.ts';
import { encodePim } from '../../../wire/pim/encode.ts';
import type { Assert, JoinPrune, Register, RegisterStop, StateRefresh } from '../../../wire/pim/messages.ts';
import { NO_RECEIVERS, NOT_THE_RP } from '../events.ts';
import type { Link } from '../link.ts';
import type { BranchStatus, Forwarding, Mode, ModeOwner } from '../mode.ts';
import { fromHoldTime } from '../timers.ts';
import { hearRegister, outletsFor } from './forward.ts';
import { Group, type GroupOwner } from './group.ts';
import { rpOf } from './ranges.ts';
import { overhearRequests, receiveAssert, receiveRequests } from './receive.ts';
import type { SharedTree } from './shared-tree.ts';
import type { SourceTree } from './source-tree.ts';

function isRoutable(group: Ipv4): boolean {
  return isMulticast(group) && !isLinkLocalGroup(group);
}

export class SparseMode implements Mode, GroupOwner {
  readonly groups = new Map<Ipv4, Group>();
  quietAt: Nanos = 0;

  constructor(
    readonly router: ModeOwner,
    readonly scope: Scope,
  ) {}

  route(frame: Frame, from: Link, source: Ipv4, address: Ipv4): Outlets | void {
    let group = this.groups.get(address);
    if (!group?.sources.has(source) && from.iface.onLink(source)) {
      group = this.open(address);
      group.open(source).keepAlive();
      group.update();
    }
    if (group) return outletsFor(frame, from, source, group);
    this.router.kernel.drop(frame, NO_RECEIVERS, { source, group: address });
  }

  receive(link: Link, from: Ipv4, message: JoinPrune | Assert | StateRefresh): void {
    if (message.type === 'assert') {
      const group = this.groups.get(message.group);
      if (group) receiveAssert(group, link, from, message);
      group?.update();
    } else if (message.type === 'joinPrune') {
      this.receiveJoinPrune(link, message);
    }
  }

  receiveRegister(outer: IpPacket, { packet, isNull }: Register): void {
    const { kernel, config, forwarder } = this.router;
    const inner = outer.frame.withBytes(concatenate([allocate(ETHERNET_HEADER), packet]));
    // The header in a null register need not be right in any other way.
    const fault = isNull && packet.length >= IPV4_HEADER ? undefined : ipv4Fault(inner.bytes);
    if (fault) return kernel.drop(outer.frame, MALFORMED, { format: 'PIM register', fault });
    const [source, group] = [ipSource(inner.bytes), ipDestination(inner.bytes)];
    if (!isRoutable(group) || source === UNSPECIFIED || rpOf(config, group) !== outer.destination) {
      kernel.drop(outer.frame, NOT_THE_RP, group);
      return this.sendStop(outer, source, group);
    }
    const { stop, outlets } = hearRegister(source, this.open(group));
    if (stop) this.sendStop(outer, source, group);
    if (isNull) return;
    if (outlets.length > 0) forwarder.forward(inner, outer.iface, outlets);
    else kernel.drop(outer.frame, NO_RECEIVERS, { source, group });
  }

  receiveRegisterStop(from: Ipv4, { source, group }: RegisterStop): void {
    for (const tree of this.groups.get(group)?.sources.values() ?? [])
      if (source === tree.source || source === UNSPECIFIED) tree.registrar.hearStop(from);
  }

  neighborChanged(link: Link, address: Ipv4): void {
    for (const { entries } of this.groups.values())
      for (const entry of entries) entry.neighborChanged(link, address);
    this.reroute();
  }

  membersChanged(address: Ipv4): void {
    const group = this.open(address);
    for (const { members } of this.router.links.values())
      for (const source of members.get(address)?.sources.keys() ?? []) group.open(source);
    group.update();
  }

  reroute(): void {
    const reported = [...this.router.links.values()].flatMap(({ members }) => [...members.keys()]);
    for (const address of new Set([...this.groups.keys(), ...reported])) {
      for (const entry of this.groups.get(address)?.entries ?? []) entry.reroute();
      this.membersChanged(address);
    }
  }

  pending(since: Nanos): string | undefined {
    if (this.scope.sim.now < this.quietAt) return 'PIM has just sent a join or a prune';
    for (const group of this.groups.values()) {
      const pending = group.pending(since);
      if (pending) return pending;
    }
    return undefined;
  }

  sourcesOf(group: Ipv4): Ipv4[] {
    return [...(this.groups.get(group)?.sources.keys() ?? [])];
  }

  /** With no source, it is that of the shared tree. */
  forwardingOf(source: Ipv4, address: Ipv4): Forwarding | undefined {
    const group = this.groups.get(address);
    if (!group) return undefined;
    const { shared } = group;
    const tree = group.sources.get(source);
    const entry = tree?.usesOwnTree ? tree : shared;
    if (!entry.path && !(entry === shared && shared.isRp)) return undefined;
    const incoming = entry.path?.link;
    const outgoing = tree && entry === shared ? tree.sharedOutgoing : entry.outgoing;
    const branches = entry
      .linksWhere((link) => link !== incoming)
      .map((link) => [link, outgoing.includes(link) ? 'forwarding' : whyNot(link, shared, tree)] as const);
    return {
      incoming,
      branches: branches.filter(([, status]) => status !== 'no members'),
      registersTo: tree?.registrar.state === 'Join' ? shared.rp : undefined,
      firstHopTtl: tree?.isFirstHop && tree.packets > 0 ? tree.ttl : undefined,
    };
  }

  private open(address: Ipv4): Group {
    const known = this.groups.get(address);
    if (known) return known;
    const group = new Group(this, this.scope.child(), address);
    this.groups.set(address, group);
    group.scope.onClose(() => this.groups.delete(address));
    return group;
  }

  private receiveJoinPrune(link: Link, { upstreamNeighbor, holdTime, groups }: JoinPrune): void {
    const isForUs = link.iface.has(upstreamNeighbor);
    for (const requests of groups) {
      const group =
        isForUs && isRoutable(requests.group) ? this.open(requests.group) : this.groups.get(requests.group);
      if (!group) continue;
      if (isForUs) receiveRequests(group, link, requests, fromHoldTime(holdTime));
      else overhearRequests(group, { link, neighbor: upstreamNeighbor }, requests, fromHoldTime(holdTime));
      group.update();
    }
  }

  private sendStop(register: IpPacket, source: Ipv4, group: Ipv4): void {
    const options = { source: register.destination, typeOfService: INTERNETWORK_CONTROL };
    const stop = encodePim({ type: 'registerStop', source, group });
    this.router.kernel.output.send(register.source, PROTOCOL_PIM, stop, options);
  }
}

function whyNot(link: Link, shared: SharedTree, tree: SourceTree | undefined): BranchStatus {
  if (tree?.winnerOn(link) ?? shared.winnerOn(link)) return 'lost assert';
  return tree?.isPrunedOn(link) && shared.isJoinedOn(link) ? 'pruned' : 'no members';
}
