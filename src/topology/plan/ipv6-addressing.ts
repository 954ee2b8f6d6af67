// IPv6's subnets and addresses. The automatic ones are from the prefix for documentation (RFC 3849), and depend
// only on a segment's or a member's place in the file.
import { isMapping } from '../../feature/document.ts';
import { type Configurable, hasIpv4, type NodePlan, type SegmentPlan } from '../../feature/plan.ts';
import type { Assigned } from '../../stack/devices/device.ts';
import { PrefixMap } from '../../stack/prefix-map.ts';
import { type Address, contains, isIpv4, isIpv6, lengthOf, networkOf, prefixOf } from '../../wire/address.ts';
import { type Ipv6, ipv6Of, ipv6Plus, type Ipv6Prefix, isLinkLocal } from '../../wire/ipv6-address.ts';
import { isForIpv6, type Written } from '../yaml/address-fields.ts';
import type { SegmentOutline } from '../yaml/outline.ts';
import { CORE } from '../yaml/settings.ts';

const SUBNET_LENGTH = 64;

type Segment = Configurable & { readonly members: readonly Configurable[] };

export function writtenIpv6(member: Configurable): Written<Ipv6>[] {
  return (CORE.ip.of(member) ?? []).filter(isForIpv6).filter((item) => item !== 'slaac');
}

export function usesSlaac(member: Configurable): boolean {
  return CORE.ip.of(member)?.includes('slaac') ?? false;
}

/** `ip: dhcp` is for both families, unless something else is written for IPv6. */
export function usesDhcpv6(member: Configurable, subnet: Ipv6Prefix | undefined): boolean {
  const written = CORE.ip.of(member) ?? [];
  return subnet !== undefined && written.includes('dhcp') && !written.some(isForIpv6);
}

/** `ip: none` by itself is meant for both families. */
function wantsNoAddress(member: Configurable): boolean {
  return CORE.ip.of(member)?.every((item) => item === 'none') ?? false;
}

/** The one that is written, or else that of the first written address. */
export function chosenIpv6Subnet(segment: Segment): Ipv6Prefix | undefined {
  const first = segment.members.flatMap(writtenIpv6).find(({ address }) => !isLinkLocal(address));
  return (
    CORE.subnet.of(segment)?.find(isIpv6) ?? (first && prefixOf(first.address, first.length ?? SUBNET_LENGTH))
  );
}

/** Those that are written; or else, if `automatic`, one for each of IPv4's: 10.255.0.1 gives 2001:db8:ffff::aff:1. */
export function ipv6Loopbacks(written: readonly Assigned<Address>[], automatic: boolean): Assigned<Ipv6>[] {
  const own = written.flatMap(({ address, length }) => (isIpv4(address) ? [] : { address, length }));
  if (own.length > 0 || !automatic) return own;
  return (written as Assigned[]).map(({ address, length }) => ({
    address: ipv6Of([0x2001, 0xdb8, 0xffff, 0, 0, 0, address >>> 16, address & 0xffff]),
    length: 96 + length,
  }));
}

export class Ipv6Allocator {
  private readonly reserved: ReadonlySet<Ipv6>;
  /** What is written, cut to a subnet's length where it is longer. */
  private readonly taken = new PrefixMap<true>();

  constructor(
    segments: readonly Segment[],
    loopbacks: readonly Assigned<Ipv6>[],
    /** Whether every segment is to have a subnet. */
    private readonly everywhere: boolean,
  ) {
    const written = [...loopbacks, ...segments.flatMap(({ members }) => members.flatMap(writtenIpv6))];
    this.reserved = new Set(written.map(({ address }) => address));
    const prefixes = written.map(({ address }) => prefixOf(address, SUBNET_LENGTH));
    for (const prefix of [...prefixes, ...segments.flatMap((segment) => chosenIpv6Subnet(segment) ?? [])])
      this.taken.set(prefixOf(networkOf(prefix), Math.min(lengthOf(prefix), SUBNET_LENGTH)), true);
  }

  /** LAN 1 has 2001:db8:1::/64 and link 1 has 2001:db8:0:1::/64. If that is written elsewhere, it moves to fd00::/8. */
  subnetFor(segment: Segment, { kind, index }: SegmentOutline): Ipv6Prefix | undefined {
    const chosen = chosenIpv6Subnet(segment);
    const { members } = segment;
    const isUnnumbered = members.length > 0 && members.every(wantsNoAddress);
    if (chosen || isUnnumbered || !(this.everywhere || members.some(usesSlaac))) return chosen;
    const [high, low] = [(index + 1) >>> 15, (index + 1) & 0x7fff];
    const place = kind === 'lan' ? [low, high] : [high === 0 ? 0 : 0x8000 + high, low];
    const choices = [
      [0x2001, 0xdb8],
      [0xfd00, 0xdb8],
      [0xfdff, 0xdb8],
    ].map((start) => ipv6Of([...start, ...place, 0, 0, 0, 0]));
    return prefixOf(choices.find((network) => !this.taken.lookup(network)) ?? choices[0], SUBNET_LENGTH);
  }

  /** Member i has the subnet's host i + 1, or in a /127 host i (RFC 6164). Undefined if there is no room for it. */
  addressesOf(
    member: Configurable,
    index: number,
    subnet: Ipv6Prefix | undefined,
  ): Assigned<Ipv6>[] | undefined {
    const written = writtenIpv6(member).map(({ address, length }) => ({
      address,
      length: length ?? (subnet && !isLinkLocal(address) ? lengthOf(subnet) : SUBNET_LENGTH),
    }));
    const isSettled =
      written.some(({ address }) => !isLinkLocal(address)) || usesSlaac(member) || usesDhcpv6(member, subnet);
    if (!subnet || isSettled || wantsNoAddress(member)) return written;
    const first = ipv6Plus(networkOf(subnet), lengthOf(subnet) >= 127 ? 0 : 1);
    // One whose address is taken goes far up, or in a link's tiny subnet to the other end.
    const address = [index, index + 0x1_0000, ...(index < 2 && lengthOf(subnet) > 112 ? [1 - index] : [])]
      .map((offset) => ipv6Plus(first, offset))
      .find((each) => contains(subnet, each) && !this.reserved.has(each));
    return address && [{ address, length: lengthOf(subnet) }, ...written];
  }
}

/** Whether a node's keys have an IPv4 address or prefix, other than its own loopback and the default route. */
export function namesIpv4(written: unknown): boolean {
  if (!isMapping(written)) return false;
  const text = JSON.stringify({ ...written, loopback: undefined }).replaceAll('"0.0.0.0/0"', '');
  return /\d\.\d+\.\d+\.\d/.test(text);
}

/** For `ipv6: only`. */
export function withdrawIpv4(nodes: Iterable<NodePlan>, networks: Iterable<SegmentPlan>): void {
  for (const segment of networks) {
    if (segment.subnet === undefined) continue;
    Object.assign(segment, { withdrawn: segment.subnet, subnet: undefined });
    for (const member of segment.members)
      Object.assign(member, { withdrawn: member.addresses, addresses: [], address: undefined, dhcp: false });
  }
  for (const node of nodes)
    if (!hasIpv4(node))
      Object.assign(node, { withdrawn: node.loopbacks, loopbacks: [], loopback: undefined });
}
