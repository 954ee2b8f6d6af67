// A topology once it is validated and fully addressed. Features read it to configure nodes; daemons never do.
import type { ClockSettings } from '../host/clock.ts';
import type { Medium } from '../net/channel.ts';
import type { Nanos } from '../sim/time.ts';
import type { Assigned } from '../stack/devices/device.ts';
import type { StaticHop } from '../stack/static-routes.ts';
import type { Problem } from '../text/problem.ts';
import {
  type Address,
  contains,
  type Family,
  familyOf,
  type Ipv4,
  type Ipv4Prefix,
  type Prefix,
  UNSPECIFIED,
} from '../wire/address.ts';
import type { Mac } from '../wire/ethernet.ts';
import { type Ipv6, type Ipv6Prefix, isLinkLocal } from '../wire/ipv6-address.ts';
import type { Origin } from './config.ts';
import type { Mapping, Path } from './document.ts';

/** A part of the file that features can put keys in. */
export interface Configurable {
  /** Where it is in the document. */
  readonly path: Path;
  /** Its validated keys. Read them through a `Setting`. */
  readonly settings: Mapping;
}

/** A prefix's static route of one distance. */
export interface RoutePlan {
  /** None makes a blackhole. */
  readonly via: readonly Ipv4[];
  readonly distance: number;
}

/** The same for IPv6, where a next hop may need its device. */
export interface Ipv6RoutePlan {
  readonly nextHops: readonly StaticHop[];
  readonly distance: number;
  /** What it was made from, unless it is a gateway that was chosen. */
  readonly path: Path | undefined;
}

export type NodeKind = 'router' | 'host' | 'switch';

/** Where each kind of node is declared. */
export const NODE_SECTIONS = { router: 'routers', host: 'hosts', switch: 'switches' } as const;

/** A switch's own device. */
export const BRIDGE_DEVICE = 'br0';

/** The VLAN of a port's untagged frames, and the others that it carries. */
export interface SwitchPort {
  readonly pvid: number;
  readonly tagged: readonly number[];
}

export interface NodePlan extends Configurable {
  readonly name: string;
  readonly kind: NodeKind;
  /** The first of `loopbacks`. */
  readonly loopback: Ipv4 | undefined;
  readonly loopbacks: readonly Assigned[];
  /** A host's default gateway, as written or as chosen. It is also among `routes`. */
  readonly gateway: Ipv4 | undefined;
  readonly routes: ReadonlyMap<Ipv4Prefix, readonly RoutePlan[]>;
  readonly ipv6Loopbacks: readonly Assigned<Ipv6>[];
  readonly ipv6Routes: ReadonlyMap<Ipv6Prefix, readonly Ipv6RoutePlan[]>;
  /** Here and on members and segments: the IPv4 that `ipv6: only` has taken away, by which routes may still be written. */
  readonly withdrawn?: readonly Assigned[];
  /** Its place among the nodes, from 1. */
  readonly number: number;
  readonly clock: ClockSettings;
  /** In the file's order, or by name if the file names them all. Devices for VLANs come after the ports. */
  readonly interfaces: readonly InterfacePlan[];
  /** Only in an observed plan: the addresses on devices that commands have made, and those that it shares by VRRP. */
  readonly otherAddresses?: readonly Assigned[];
}

/** A member of a segment. */
export interface InterfacePlan extends Configurable {
  /** The device's name, which by default is the segment's. */
  readonly name: string;
  readonly node: NodePlan;
  /** Whose subnet it is in: its wire, or the network that switches make of many. */
  readonly segment: SegmentPlan;
  /** The link or the LAN that it is a port on. Undefined for a device that its node makes. */
  readonly wire: SegmentPlan | undefined;
  /** Set for a subinterface, and for a switch's own interface in a VLAN. */
  readonly vlan?: { readonly id: number; readonly parent: string };
  readonly switchPort?: SwitchPort;
  /** Its first address. Undefined when that is left to DHCP, or when it has none. */
  readonly address: Ipv4 | undefined;
  /** Its own mask, which may differ from the subnet's. */
  readonly length: number;
  /** All of its fixed IPv4 addresses. */
  readonly addresses: readonly Assigned[];
  readonly dhcp: boolean;
  /** Its fixed IPv6 addresses, and whether it forms others from what routers advertise. */
  readonly ipv6: readonly Assigned<Ipv6>[];
  readonly slaac: boolean;
  /** It leases an IPv6 address. `slaac` is then set too, since it needs advertisements for its routes. */
  readonly dhcpv6?: boolean;
  readonly withdrawn?: readonly Assigned[];
  readonly mac: Mac;
  readonly mtu: number;
}

export interface SegmentPlan extends Configurable {
  readonly name: string;
  /** `B-A` for the link `A-B`. */
  readonly alias: string | undefined;
  readonly kind: 'lan' | 'link';
  /** Undefined if none is written, and every member has `ip: none` or it has only IPv6. */
  readonly subnet: Ipv4Prefix | undefined;
  readonly ipv6Subnet: Ipv6Prefix | undefined;
  readonly withdrawn?: Ipv4Prefix;
  /** A LAN that learns nothing, and repeats every frame. */
  readonly hub: boolean;
  readonly medium: Medium;
  readonly mtu: number;
  readonly members: readonly InterfacePlan[];
}

/** One step of a script. */
export interface StepPlan {
  /** As it would be typed: `wait 60s`, `core: show route`. */
  readonly line: string;
  readonly expect?: unknown;
  readonly within?: Nanos;
  /** It begins at this time of the run, beside the other steps rather than after them. */
  readonly startAt?: Nanos;
  /** Of a `say`: what is shown beside it. `readCue` takes it apart. */
  readonly view?: string;
  /** Where it is in the document, if it came from one. */
  readonly path?: Path;
}

/** The files that a topology names, such as zones and programs. */
export interface PlanFiles {
  /** The real path of a file named relative to the topology. Throws an InputError if it may not be read. */
  resolve(name: string): string;
  /** Its text, read once. Throws an InputError. */
  read(name: string): string;
  /** The files in a folder and below, sorted, by their paths from it. Hidden ones are left out. */
  list(folder: string): string[];
  /** The names that have been resolved, as they were written. */
  readonly named: ReadonlySet<string>;
  /** The same for those that have been listed. */
  readonly folders: ReadonlySet<string>;
  /** If set, the folder that no path may leave, even by a symbolic link. */
  readonly root: string | undefined;
}

export interface Plan extends Configurable {
  readonly name: string;
  readonly seed: number;
  /** The file's name, as messages give it. */
  readonly file: string;
  /** The files that the document was made from: its own, or those of a lab's folder. */
  readonly sources: readonly string[];
  readonly files: PlanFiles;
  readonly document: Mapping;
  readonly nodes: ReadonlyMap<string, NodePlan>;
  /** By name. Aliases are not keys. */
  readonly segments: ReadonlyMap<string, SegmentPlan>;
  /** What has a subnet: the segments, but with switched networks, which count as LANs, for those that carry them. */
  readonly networks: ReadonlyMap<string, SegmentPlan>;
  readonly script: readonly StepPlan[];
  /** The names of the features' `routeSources`. */
  readonly routeSources: readonly string[];
  /** How often each system's entry has been changed in this run; those that never were are left out. */
  readonly revisions: ReadonlyMap<string, number>;
  readonly warnings: readonly Problem[];
  /** The line of something in the document, for an edit. Undefined once `set` has changed the document. */
  originOf(path: Path): Origin | undefined;
}

/** Collects what a feature finds wrong with a plan. A path gives the line and the column. */
export interface Report {
  error(path: Path, message: string): void;
  /** A likely mistake: `validate` prints it, and `run` runs. */
  warn(path: Path, message: string, more?: Pick<Problem, 'mayDiffer'>): void;
  /** A problem in another file, such as a zone. */
  add(problem: Problem): void;
  /** A problem in text that is written at the path, such as an inline zone. Its line counts from that text. */
  addWithin(path: Path, problem: Problem): void;
}

export type Warner = Pick<Report, 'warn'>;

/** Remembers what `derive` finds in a plan, so that configuring each node need not search all the others. */
export function oncePerPlan<Value>(derive: (plan: Plan) => Value): (plan: Plan) => Value {
  // A `set` of local settings makes a plan with the same nodes.
  const known = new WeakMap<Plan['nodes'], Value>();
  return (plan) => {
    if (!known.has(plan.nodes)) known.set(plan.nodes, derive(plan));
    return known.get(plan.nodes)!;
  };
}

/** It has no cable and no ports: its members' devices are made by their kernels. */
export function isTunnel({ settings }: SegmentPlan): boolean {
  return settings.tunnel !== undefined;
}

/** IPv4's first. */
export function subnetsOf({ subnet, ipv6Subnet }: SegmentPlan): Prefix[] {
  return [subnet, ipv6Subnet].filter((each) => each !== undefined);
}

export function subnetIn(segment: SegmentPlan, family: Family): Prefix | undefined {
  return family === 4 ? segment.subnet : segment.ipv6Subnet;
}

/** A member's fixed addresses of one family, without the link-local ones. */
export function addressesIn(member: InterfacePlan, family: Family): readonly Assigned<Address>[] {
  return family === 4 ? member.addresses : member.ipv6.filter(({ address }) => !isLinkLocal(address));
}

export function inSubnet(segment: SegmentPlan, address: Address): boolean {
  const subnet = subnetIn(segment, familyOf(address));
  return subnet !== undefined && contains(subnet, address);
}

/** A member's first fixed IPv6 address that reaches beyond its link. */
export function globalAddressOf({ ipv6 }: InterfacePlan): Ipv6 | undefined {
  return ipv6.find(({ address }) => !isLinkLocal(address))?.address;
}

/** Whether the file gives the node IPv6. */
export function hasIpv6({ interfaces, ipv6Loopbacks }: NodePlan): boolean {
  return ipv6Loopbacks.length > 0 || interfaces.some(({ ipv6, slaac }) => slaac || ipv6.length > 0);
}

/** Whether it gives the node an IPv4 address on a segment, fixed or leased. */
export function hasIpv4({ interfaces }: NodePlan): boolean {
  return interfaces.some(({ address, dhcp }) => dhcp || address !== undefined);
}

/** The member that is a node's device of this name. */
export function memberNamed(node: NodePlan, dev: string): InterfacePlan | undefined {
  return node.interfaces.find(({ name }) => name === dev);
}

/** The next hops of all of a prefix's static routes. */
export function nextHopsOf(routes: readonly RoutePlan[]): Ipv4[] {
  return routes.flatMap(({ via }) => via);
}

/** Whether its kind and its settings make it forward packets. */
export function isRouter({ kind, settings }: NodePlan): boolean {
  return kind === 'router' || (kind === 'switch' && settings.routing === true);
}

/** The order in which the members of a switched network get to say what its subnet is. */
export function routersFirst<Member extends { readonly node: NodePlan }>(
  members: readonly Member[],
): Member[] {
  return members.toSorted((a, b) => Number(isRouter(b.node)) - Number(isRouter(a.node)));
}

/** Switches are numbered in the file's order, so the first is the root unless priorities say otherwise. */
export function switchMac(index: number): Mac {
  return 0x02c0_0000_0000 + (index + 1) * 0x1_0000;
}

/** By its own name, or by that of a segment on which a member has it untagged. */
export function findNetwork(plan: Plan, name: string): SegmentPlan | undefined {
  return (
    plan.networks.get(name) ??
    findSegment(plan, name)?.members.find(({ segment }) => plan.networks.has(segment.name))?.segment
  );
}

export function findSegment(plan: Plan, name: string): SegmentPlan | undefined {
  return plan.segments.get(name) ?? [...plan.segments.values()].find((segment) => segment.alias === name);
}

/** The families that the file gives it addresses of. One that has none yet may get IPv4's from a command. */
export function familiesOf(node: NodePlan): Family[] {
  if (!hasIpv6(node)) return [4];
  return hasIpv4(node) || node.loopback !== undefined ? [4, 6] : [6];
}

/** The loopback, or else the highest fixed address. A node that has only IPv6 goes by its number. */
export function routerIdOf(node: NodePlan): Ipv4 {
  if (node.loopback === undefined && !hasIpv4(node) && hasIpv6(node))
    return node.withdrawn?.at(0)?.address ?? node.number;
  return (
    node.loopback ?? Math.max(UNSPECIFIED, ...node.interfaces.map(({ address }) => address ?? UNSPECIFIED))
  );
}

/** Whether any node runs commands when it boots. */
export function hasStartup(plan: Plan): boolean {
  return [plan, ...plan.nodes.values()].some(({ settings }) => settings.startup !== undefined);
}
