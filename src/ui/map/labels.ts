// The words that can be turned on over any overlay: addresses, or the names of links.
import type { World } from '../../feature/world.ts';
import {
  type Address,
  formatAddress,
  formatPrefix,
  isIpv6,
  type Prefix,
  prefixOf,
} from '../../wire/address.ts';
import type { Wire } from './scene.ts';

export const LABELS = ['none', 'addresses', 'link names'] as const;
export type Labels = (typeof LABELS)[number];

interface Assigned {
  readonly address: Address;
  readonly length: number;
}

/** The addresses that a node has on a segment now, one for each device: of IPv4, or else of IPv6. A trunk has several. */
function addressesOn(world: World, node: string, segment: string): Assigned[] {
  const { kernel, plan } = world.node(node);
  // A tunnel's device has no port, so only the plan tells which link it is.
  const planned = plan.interfaces.find((each) => each.segment?.name === segment)?.name;
  const devices =
    kernel?.interfaces.filter(({ wire, name }) => wire?.segment.name === segment || name === planned) ?? [];
  const ipv4 = devices.flatMap(({ addresses }) => addresses.slice(0, 1));
  return ipv4.length > 0 ? ipv4 : devices.flatMap(({ ipv6 }) => ipv6?.globals.slice(0, 1) ?? []);
}

/** The subnet that most of a segment's members are in. */
export function subnetOf(world: World, segment: string): Prefix | undefined {
  const counts = new Map<Prefix, number>();
  for (const { node } of world.plan.segments.get(segment)!.members) {
    const own = addressesOn(world, node.name, segment).at(0);
    const prefix = own && prefixOf(own.address, own.length);
    if (prefix !== undefined) counts.set(prefix, (counts.get(prefix) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]).at(0)?.[0];
}

export function segmentLabel(world: World, segment: string, labels: Labels): string | undefined {
  if (labels === 'link names') return world.plan.segments.get(segment)!.kind === 'link' ? segment : undefined;
  const subnet = subnetOf(world, segment);
  if (subnet === undefined) return undefined;
  const { members } = world.plan.segments.get(segment)!;
  const most = members.reduce(
    (count, { node }) => Math.max(count, addressesOn(world, node.name, segment).length),
    1,
  );
  return formatPrefix(subnet) + (most > 1 ? ` +${most - 1} more` : '');
}

/** As in a textbook: `.1` beside the subnet 10.0.1.0/24. An address outside the subnet is written whole. */
export function endLabel(
  world: World,
  node: string,
  { item }: Wire,
  subnet: Prefix | undefined,
): string | undefined {
  const own = addressesOn(world, node, item.name).at(0);
  if (!own) return undefined;
  const text = formatAddress(own.address);
  if (prefixOf(own.address, own.length) !== subnet) return `${text}/${own.length}`;
  if (!isIpv6(own.address))
    return `.${text
      .split('.')
      .slice(Math.min(3, own.length >> 3))
      .join('.')}`;
  const network = formatPrefix(subnet).replace(/:\/\d+$/, '');
  return text.startsWith(network) ? `:${text.slice(network.length)}` : text;
}
