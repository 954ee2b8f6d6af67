// What `validate` shows: the addresses that a topology ends up with.
import type { Plan } from '../../feature/plan.ts';
import { printableLine } from '../../text/printable.ts';
import { formatTable } from '../../text/table.ts';
import { counted } from '../../text/words.ts';
import { type Address, formatAddress, formatCidr, formatPrefix } from '../../wire/address.ts';
import { formatMac } from '../../wire/ethernet.ts';
import { IPV6_DEFAULT_PREFIX } from '../../wire/ipv6-address.ts';

interface AddressPlan {
  readonly name: string;
  readonly nodes: readonly { name: string; kind: string; loopback?: string; gateway?: string }[];
  readonly segments: readonly {
    name: string;
    kind: string;
    subnet: string | undefined;
    members: readonly { node: string; ip: string; mac: string; mtu: number }[];
  }[];
}

export function addressPlanOf(plan: Plan): AddressPlan {
  const listed = (...addresses: (Address | undefined)[]): string | undefined =>
    addresses
      .filter((each) => each !== undefined)
      .map(formatAddress)
      .join(', ') || undefined;
  return {
    name: plan.name,
    nodes: Array.from(
      plan.nodes.values(),
      ({ name, kind, loopback, gateway, ipv6Loopbacks, ipv6Routes }) => ({
        name,
        kind,
        loopback: listed(loopback, ipv6Loopbacks.at(0)?.address),
        gateway: listed(
          gateway,
          kind === 'host' ? ipv6Routes.get(IPV6_DEFAULT_PREFIX)?.[0].nextHops.at(0)?.via : undefined,
        ),
      }),
    ),
    segments: Array.from(
      new Set([...plan.segments.values(), ...plan.networks.values()]),
      ({ name, kind, subnet, ipv6Subnet, members }) => ({
        name,
        kind: plan.segments.has(name) ? kind : 'switched',
        subnet:
          [subnet, ipv6Subnet]
            .filter((each) => each !== undefined)
            .map(formatPrefix)
            .join(', ') || undefined,
        // A switched network lists the interfaces of the segments that carry it.
        members: (plan.networks.has(name) ? members : []).map(
          ({ node, addresses, dhcp, dhcpv6, ipv6, slaac, mac, mtu }) => ({
            node: node.name,
            ip:
              [
                ...addresses.map(formatCidr),
                dhcp && addresses.length === 0 && 'dhcp',
                ...ipv6.map(formatCidr),
                slaac && (dhcpv6 ? !dhcp && 'dhcp' : 'slaac'),
              ]
                .filter(Boolean)
                .join(', ') || 'none',
            mac: formatMac(mac),
            mtu,
          }),
        ),
      }),
    ),
  };
}

export function formatAddressPlan({ name, nodes, segments }: AddressPlan): string {
  const count = (items: readonly { kind: string }[], kind: string, word = kind): string =>
    counted(items.filter((item) => item.kind === kind).length, word);
  const counts = [
    count(nodes, 'router'),
    count(nodes, 'host'),
    count(segments, 'lan', 'LAN'),
    count(segments, 'link'),
  ];
  const switches = nodes.filter(({ kind }) => kind === 'switch').length;
  if (switches > 0)
    counts.splice(
      2,
      0,
      counted(switches, 'switch', 'switches'),
      count(segments, 'switched', 'switched network'),
    );
  const interfaces = segments.flatMap((segment) =>
    segment.members.map(({ node, ip, mac }, index) => ({
      segment: index === 0 ? segment.name : '',
      subnet: index === 0 ? segment.subnet : '',
      node,
      address: ip,
      mac,
    })),
  );
  const extras = nodes
    .filter(({ loopback, gateway }) => loopback ?? gateway)
    .map(({ name: node, loopback, gateway }) => ({ node, loopback, gateway }));
  const tables = [interfaces, extras].filter((rows) => rows.length > 0).map(formatTable);
  return [`${printableLine(name)}: ${counts.join(', ')}`, ...tables].join('\n\n');
}
