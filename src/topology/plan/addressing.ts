// Gives every segment its subnet and every member its addresses.
import {
  type Configurable,
  type InterfacePlan,
  type NodePlan,
  routersFirst,
  type SegmentPlan,
} from '../../feature/plan.ts';
import {
  formatPrefix,
  type Ipv4,
  type Ipv4Prefix,
  isIpv4,
  lastAddressOf,
  lengthOf,
  networkOf,
  type Prefix,
  prefixOf,
} from '../../wire/address.ts';
import { type Assigned, subnetOf } from '../../stack/devices/device.ts';
import { ETHERNET_MTU, type Mac } from '../../wire/ethernet.ts';
import { isForIpv6, type Written, type WrittenAddress } from '../yaml/address-fields.ts';
import type { Findings } from '../yaml/findings.ts';
import type { SegmentOutline } from '../yaml/outline.ts';
import { chosenIpv6Subnet, Ipv6Allocator, usesDhcpv6, usesSlaac } from './ipv6-addressing.ts';
import { mediumOf } from './media.ts';
import { SubnetAllocator } from './pools.ts';
import { CORE } from '../yaml/settings.ts';

export type Ipv6Mode = boolean | 'only';

/** A node whose interfaces and routes are still being added. */
export type NodeDraft = { -readonly [Key in keyof NodePlan]: NodePlan[Key] } & {
  interfaces: InterfacePlan[];
};

/** A segment whose keys have been read. */
export interface SegmentDraft extends Configurable {
  readonly outline: SegmentOutline;
  /** Set for a network that switches make. */
  readonly isSwitched?: boolean;
  readonly members: readonly (Configurable & { readonly node: NodeDraft })[];
}

/** The first and the last address that a member may have. RFC 3021 lets a /31 use both of its own. */
function hostRange(subnet: Ipv4Prefix): [Ipv4, Ipv4] {
  const margin = lengthOf(subnet) < 31 ? 1 : 0;
  return [networkOf(subnet) + margin, lastAddressOf(subnet) - margin];
}

/** What a member's `ip` says of IPv4, if anything. */
function ipv4Of(member: Configurable): (Exclude<WrittenAddress, object> | Written<Ipv4>)[] | undefined {
  const items = CORE.ip.of(member)?.filter((item) => !isForIpv6(item));
  return items?.length ? (items as ReturnType<typeof ipv4Of>) : undefined;
}

function writtenAddresses({ members }: SegmentDraft): { address: Ipv4; length?: number }[] {
  return members.flatMap((member) => ipv4Of(member) ?? []).filter((ip) => typeof ip === 'object');
}

function secondarySubnets({ members }: SegmentDraft): Ipv4Prefix[] {
  const secondary = members.flatMap((member) => ipv4Of(member)?.slice(1) ?? []);
  return secondary.flatMap((ip) => (typeof ip === 'object' ? prefixOf(ip.address, ip.length ?? 32) : []));
}

/** The subnet that the members' addresses imply. On a LAN the first decides, so that appending changes nothing. */
function impliedSubnet(segment: SegmentDraft): Ipv4Prefix | undefined {
  const members = segment.isSwitched ? routersFirst(segment.members) : segment.members;
  const firsts = members.map((member) => ipv4Of(member)?.[0]);
  const written = firsts.filter((ip) => typeof ip === 'object');
  if (written.length === 0) return undefined;
  const [{ address, length }] = written;
  if (segment.outline.kind === 'lan') return prefixOf(address, length ?? 24);
  const holdsAll = (subnet: Ipv4Prefix): boolean => {
    const [first, last] = hostRange(subnet);
    return written.every((each) => each.address >= first && each.address <= last);
  };
  const masked = length ?? written.at(-1)!.length;
  const lengths = written.length === 1 ? [30, 24, 31] : [30, 31, 24];
  return prefixOf(address, masked ?? lengths.find((each) => holdsAll(prefixOf(address, each))) ?? 30);
}

function isUnnumbered({ members }: SegmentDraft): boolean {
  return members.length > 0 && members.every((member) => ipv4Of(member)?.[0] === 'none');
}

/** A segment for which the file writes only IPv6 has only IPv6, unless the topology is to have both. */
function wantsIpv4(draft: SegmentDraft, mode: Ipv6Mode): boolean {
  if (isUnnumbered(draft)) return false;
  if (mode === true) return true;
  return mode === false && chosenIpv6Subnet(draft) === undefined;
}

/** 02, which is locally administered; three bytes for the segment; two for the member. */
function automaticMac({ kind, index }: SegmentOutline, member: number): Mac {
  const segment = (kind === 'link' ? 0x80_0000 : 0) + index + 1;
  return 0x0200_0000_0000 + segment * 0x1_0000 + member + 1;
}

/** Member i has the subnet's host i + 1. One whose address is taken has the highest that is free. */
function hostAllocator(
  subnet: Ipv4Prefix,
  reserved: ReadonlySet<Ipv4>,
): (member: number) => Ipv4 | undefined {
  const [first, last] = hostRange(subnet);
  const given = new Set<Ipv4>();
  const isFree = (address: Ipv4): boolean => address <= last && !reserved.has(address) && !given.has(address);
  let spare = last;
  return (member) => {
    let address = first + member;
    if (!isFree(address)) {
      while (spare >= first && !isFree(spare)) spare--;
      if (spare < first) return undefined;
      address = spare;
    }
    given.add(address);
    return address;
  };
}

function planSegment(
  draft: SegmentDraft,
  subnet: Ipv4Prefix | undefined,
  reserved: ReadonlySet<Ipv4>,
  ipv6: Ipv6Allocator,
  findings: Findings,
): SegmentPlan {
  const { outline, path, settings } = draft;
  const { name, alias, kind } = outline;
  const members: InterfacePlan[] = [];
  const mtu = CORE.mtu.of(draft) ?? ETHERNET_MTU;
  const segment: SegmentPlan = {
    name,
    alias,
    kind,
    path,
    settings,
    subnet,
    ipv6Subnet: ipv6.subnetFor(draft, outline),
    hub: CORE.hub.of(draft) ?? false,
    medium: mediumOf(draft, kind),
    mtu,
    members,
  };
  const hostFor = subnet === undefined ? undefined : hostAllocator(subnet, reserved);
  const length = subnet === undefined ? 32 : lengthOf(subnet);
  const noRoom = (index: number, prefix: Prefix): [] => {
    const fault = `${formatPrefix(prefix)} is too small for the ${draft.members.length} members of \`${name}\``;
    if (kind === 'lan' || index < 2) findings.error([...path, 'subnet'], fault);
    return [];
  };
  const automatic = (index: number): Assigned[] => {
    if (!hostFor) return [];
    const address = hostFor(index);
    return address === undefined ? noRoom(index, subnet!) : [{ address, length }];
  };
  for (const [index, member] of draft.members.entries()) {
    const ips = ipv4Of(member) ?? ['auto'];
    const addresses = ips.flatMap((ip) => {
      if (typeof ip === 'object') return { address: ip.address, length: ip.length ?? length };
      return ip === 'auto' ? automatic(index) : [];
    });
    const dhcpv6 = usesDhcpv6(member, segment.ipv6Subnet);
    const iface: InterfacePlan = {
      path: member.path,
      settings: member.settings,
      name: CORE.dev.of(member) ?? name,
      node: member.node,
      segment,
      wire: segment,
      address: addresses.at(0)?.address,
      length: addresses.at(0)?.length ?? length,
      addresses,
      dhcp: ips[0] === 'dhcp' && (segment.subnet !== undefined || !dhcpv6),
      ipv6: ipv6.addressesOf(member, index, segment.ipv6Subnet) ?? noRoom(index, segment.ipv6Subnet!),
      slaac: dhcpv6 || usesSlaac(member),
      dhcpv6,
      mac: CORE.mac.of(member) ?? automaticMac(outline, index),
      mtu: CORE.memberMtu.of(member) ?? mtu,
    };
    members.push(iface);
    member.node.interfaces.push(iface);
  }
  return segment;
}

/** Named devices are listed as `ip link` would list them, whatever the order of their segments. */
function orderDevices({ name, interfaces }: NodeDraft, findings: Findings): void {
  const named = interfaces.filter((member) => CORE.dev.of(member) !== undefined);
  if (named.length === 0) return;
  if (named.length === interfaces.length)
    interfaces.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  const seen = new Set<string>();
  for (const member of interfaces) {
    if (seen.has(member.name)) {
      findings.error(
        CORE.dev.pathIn(member),
        `\`${name}\` already has an interface called \`${member.name}\``,
      );
    }
    seen.add(member.name);
  }
}

/** Also adds each interface to its node. */
export function planSegments(
  drafts: readonly SegmentDraft[],
  nodes: readonly NodeDraft[],
  mode: Ipv6Mode,
  findings: Findings,
): Map<string, SegmentPlan> {
  const subnets = drafts.map((draft) => CORE.subnet.of(draft)?.find(isIpv4) ?? impliedSubnet(draft));
  const addresses = [...nodes.flatMap(({ loopbacks }) => loopbacks), ...drafts.flatMap(writtenAddresses)];
  const allocator = new SubnetAllocator([
    ...subnets.filter((subnet) => subnet !== undefined),
    ...addresses.map(({ address }) => prefixOf(address, 32)),
    ...nodes.flatMap(({ loopbacks }) => loopbacks.map(subnetOf)),
    ...drafts.flatMap(secondarySubnets),
  ]);
  const reserved = new Set(addresses.map(({ address }) => address));
  const ipv6 = new Ipv6Allocator(
    drafts,
    nodes.flatMap((node) => node.ipv6Loopbacks),
    mode !== false,
  );
  const segments = new Map<string, SegmentPlan>();
  for (const [position, draft] of drafts.entries()) {
    const { name, kind, index } = draft.outline;
    const needsOne = wantsIpv4(draft, mode);
    const subnet =
      subnets[position] ?? (needsOne ? allocator.allocate(kind, index, draft.members.length) : undefined);
    if (subnet === undefined && needsOne)
      findings.error(draft.path, `no automatic subnet is left for \`${name}\`. Give it a \`subnet\`.`);
    else segments.set(name, planSegment(draft, subnet, reserved, ipv6, findings));
  }
  for (const node of nodes) orderDevices(node, findings);
  return segments;
}
