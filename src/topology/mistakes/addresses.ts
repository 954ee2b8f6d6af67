// Addresses that do not fit their segment, and subnets that overlap, in either family.
import {
  addressesIn,
  type InterfacePlan,
  type Plan,
  type SegmentPlan,
  subnetIn,
  type Warner,
} from '../../feature/plan.ts';
import { type Assigned, subnetOf } from '../../stack/devices/device.ts';
import {
  type Address,
  bitsOf,
  compareAddresses,
  contains,
  covers,
  FAMILIES,
  type Family,
  formatAddress,
  formatPrefix,
  isIpv4,
  lastAddressOf,
  lengthOf,
  networkOf,
  type Prefix,
} from '../../wire/address.ts';
import { memberPath } from '../plan/compile.ts';
import { CORE } from '../yaml/settings.ts';

function named({ name }: SegmentPlan, subnet: Prefix): string {
  return `\`${name}\` (${formatPrefix(subnet)})`;
}

/** A subnet of two addresses reserves neither (RFC 3021, RFC 6164). */
function reservedUse(address: Address, subnet: Prefix): string | undefined {
  if (lengthOf(subnet) >= bitsOf(subnet) - 1) return undefined;
  if (address === networkOf(subnet))
    return isIpv4(address) ? 'is the network address of' : 'stands for any router of';
  return isIpv4(address) && address === lastAddressOf(subnet) ? 'is the broadcast address of' : undefined;
}

function misfit(
  { node, segment }: InterfacePlan,
  own: Assigned<Address>,
  subnet: Prefix,
): string | undefined {
  const { address, length } = own;
  const fault = contains(subnet, address) ? reservedUse(address, subnet) : 'is outside';
  if (fault)
    return `\`${node.name}\` has ${formatAddress(address)}, which ${fault} ${named(segment, subnet)}`;
  if (length === lengthOf(subnet)) return undefined;
  const setting = isIpv4(address) ? 'mask' : 'prefix length';
  return `\`${node.name}\` has the ${setting} /${length}, unlike ${named(segment, subnet)}`;
}

/** The subnets that members have as well as their main one. Another member may be in only one of those. */
function furtherSubnets({ members }: SegmentPlan, family: Family, subnet: Prefix): Set<Prefix> {
  const further = members.flatMap((member) => {
    const own = addressesIn(member, family).map(subnetOf);
    return own.includes(subnet) ? own : own.slice(1);
  });
  return new Set(further);
}

function checkFit(plan: Plan, segment: SegmentPlan, family: Family, report: Warner): void {
  const subnet = subnetIn(segment, family);
  if (subnet === undefined) return;
  const further = furtherSubnets(segment, family, subnet);
  for (const member of segment.members) {
    const all = addressesIn(member, family);
    const main = all.find((own) => subnetOf(own) === subnet);
    if (!main && (all.length === 0 || further.has(subnetOf(all[0])))) continue;
    const fault = misfit(member, main ?? all[0], subnet);
    if (fault) report.warn(memberPath(plan, member, 'ip'), fault);
  }
}

export function checkAddresses(plan: Plan, segment: SegmentPlan, report: Warner): void {
  for (const family of FAMILIES) checkFit(plan, segment, family, report);
  const owners = new Map<Address, string>();
  for (const member of segment.members) {
    const { name } = member.node;
    for (const { address } of [...member.addresses, ...member.ipv6]) {
      const twin = owners.get(address);
      if (twin) {
        const fault = `\`${name}\` and \`${twin}\` both have ${formatAddress(address)}`;
        report.warn(memberPath(plan, member, 'ip'), fault);
      }
      owners.set(address, name);
    }
  }
}

/** A port with no address may be joined to others, by a program or by a bridge that a command makes. */
function mayBeJoined({ members }: SegmentPlan, family: Family): boolean {
  const waitsForOne = ({ dhcp, slaac }: InterfacePlan): boolean => (family === 4 ? dhcp : slaac);
  return members.some(
    (member) => addressesIn(member, family).length === 0 && !waitsForOne(member) && !member.switchPort,
  );
}

export function checkOverlaps(plan: Plan, family: Family, report: Warner): void {
  const numbered = [...plan.networks.values()].flatMap((segment) => {
    const subnet = subnetIn(segment, family);
    return subnet === undefined ? [] : { segment, subnet };
  });
  let outer: (typeof numbered)[number] | undefined;
  for (const inner of numbered.sort((a, b) => compareAddresses(a.subnet, b.subnet))) {
    const { segment, subnet } = inner;
    if (!outer || !covers(outer.subnet, subnet)) {
      outer = inner;
      continue;
    }
    const mayBeOne =
      subnet === outer.subnet && [segment, outer.segment].every((each) => mayBeJoined(each, family));
    if (mayBeOne) continue;
    const fault = `${named(segment, subnet)} overlaps ${named(outer.segment, outer.subnet)}`;
    report.warn(CORE.subnet.pathIn(segment), fault);
  }
}
