// Tunnels in a topology: a link or a LAN with `tunnel` has no cable, and is otherwise like any other.
import { UndirectedGraph } from 'graphology';
import { bidirectional } from 'graphology-shortest-path/unweighted.js';
import * as z from 'zod';
import { type Edit, setRow } from '../../feature/config.ts';
import { isMapping } from '../../feature/document.ts';
import { address, boolean, integer, oneOf, port, scalar, section } from '../../feature/fields.ts';
import { fixedAddressesOf } from '../../feature/peers.ts';
import {
  type InterfacePlan,
  isTunnel,
  type NodePlan,
  oncePerPlan,
  type Plan,
  type Report,
  type SegmentPlan,
} from '../../feature/plan.ts';
import { setting } from '../../feature/setting.ts';
import { DEVICES } from '../../feature/tables/devices.ts';
import { USUAL_TUNING } from '../../stack/tuning.ts';
import {
  contains,
  familyOf,
  formatAddress,
  formatPrefix,
  type Ipv4,
  lengthOf,
  UNSPECIFIED,
} from '../../wire/address.ts';
import { ETHERNET_MTU } from '../../wire/ethernet.ts';
import { MIN_MTU } from '../../wire/ipv4.ts';
import { MAX_VNI, VXLAN_PORT } from '../../wire/vxlan.ts';
import { ANY_MAC, isBare, MODES, overheadOf, type TunnelSettings } from './links.ts';

const OF_CABLES = [
  'delay',
  'jitter',
  'bandwidth',
  'queue',
  'loss',
  'burstLoss',
  'duplicate',
  'corrupt',
  'hub',
  'qdisc',
];
const MODES_WITH = { key: ['gre', 'gretap'], checksum: ['gre', 'gretap'], vni: ['vxlan'], port: ['vxlan'] };

export const TUNNEL = setting(
  'segment',
  'tunnel',
  'Makes it a tunnel: gre, ipip, sit, gretap or vxlan.',
  () => {
    const hops = integer(1, 255);
    const long = section({
      mode: oneOf(MODES),
      key: integer(0, 0xffff_ffff).optional(),
      checksum: boolean().optional(),
      vni: integer(0, MAX_VNI).optional(),
      port: port().optional(),
      ttl: scalar<number | 'inherit'>('a TTL from 1 to 255, or inherit', (written) =>
        written === 'inherit' ? written : hops.safeParse(written).data,
      ).optional(),
    });
    return z.union([oneOf(MODES).transform((mode): z.output<typeof long> => ({ mode })), long]);
  },
);

export const ENDPOINT = setting('member', 'endpoint', "The member's address outside the tunnel.", address);

/** Nodes and the segments that have cables. A key starts with its kind, since both may have one name. */
const cablesOf = oncePerPlan((plan) => {
  const graph = new UndirectedGraph();
  for (const name of plan.nodes.keys()) graph.addNode(`node ${name}`);
  for (const segment of plan.segments.values()) {
    if (isTunnel(segment)) continue;
    for (const { node } of segment.members) graph.mergeEdge(`node ${node.name}`, `segment ${segment.name}`);
  }
  return graph;
});

/** The VXLANs that name no VNI are numbered from 1, round the VNIs that others name. */
const vnisOf = oncePerPlan((plan) => {
  const vxlans = [...plan.segments.values()].filter((segment) => TUNNEL.of(segment)?.mode === 'vxlan');
  const written = new Set(vxlans.map((segment) => TUNNEL.of(segment)!.vni));
  let last = 0;
  const next = (): number => {
    do last++;
    while (written.has(last));
    return last;
  };
  return new Map(vxlans.map((segment) => [segment.name, TUNNEL.of(segment)!.vni ?? next()]));
});

interface End {
  readonly address: Ipv4;
  /** The port that has the address, if any does. */
  readonly port: InterfacePlan | undefined;
}

/** For each node, the interfaces that a tunnel may start at. */
const portsOf = oncePerPlan((plan) => {
  const isPort = (own: InterfacePlan): boolean => own.address !== undefined && !isTunnel(own.segment);
  return new Map(Array.from(plan.nodes, ([name, { interfaces }]) => [name, interfaces.filter(isPort)]));
});

/** As written, or else the node's port on the shortest way to the other end. */
function findEnd(member: InterfacePlan, plan: Plan): End | undefined {
  const { node, segment } = member;
  const written = ENDPOINT.of(member);
  if (written !== undefined)
    return { address: written, port: node.interfaces.find((own) => own.address === written) };
  const other = segment.members.find((each) => each.node !== node)?.node ?? node;
  const ports = portsOf(plan).get(node.name)!;
  const first =
    ports.length > 1 && bidirectional(cablesOf(plan), `node ${node.name}`, `node ${other.name}`)?.at(1);
  const chosen = ports.find((own) => first === `segment ${own.wire?.name}`) ?? ports.at(0);
  return chosen && { address: chosen.address!, port: chosen };
}

const endsOf = oncePerPlan((plan) => {
  const members = [...plan.segments.values()].filter(isTunnel).flatMap((segment) => segment.members);
  return new Map(members.map((member) => [member, findEnd(member, plan)]));
});

function settingsOf(member: InterfacePlan, plan: Plan): TunnelSettings {
  const { segment } = member;
  const {
    mode: kind,
    key,
    checksum: checksummed,
    ttl = USUAL_TUNING.ttl,
    port: udpPort = VXLAN_PORT,
  } = TUNNEL.of(segment)!;
  const addressOf = (each: InterfacePlan): Ipv4 => endsOf(plan).get(each)!.address;
  const local = addressOf(member);
  const remotes = segment.members.filter((other) => other !== member).map(addressOf);
  if (kind !== 'vxlan') return { kind, local, remote: remotes[0], ttl, key, checksummed };
  const peers = remotes.map((remote) => ({ mac: ANY_MAC, remote }));
  return { kind, local, remote: UNSPECIFIED, ttl, key: vnisOf(plan).get(segment.name), port: udpPort, peers };
}

export function compileTunnels(node: NodePlan, plan: Plan): Edit[] {
  return node.interfaces
    .filter(({ segment }) => isTunnel(segment))
    .map((member) => {
      const { segment } = member;
      const link = settingsOf(member, plan);
      // All ends take the same MTU, without which OSPF would form no adjacency.
      const outer = Math.min(
        ...segment.members.map((each) => endsOf(plan).get(each)!.port?.segment.mtu ?? ETHERNET_MTU),
      );
      const isWritten = 'mtu' in member.settings || 'mtu' in segment.settings;
      const fields = isWritten ? { link } : { link, mtu: Math.max(MIN_MTU, outer - overheadOf(link)) };
      return setRow(DEVICES, member.name, fields, plan.originOf(TUNNEL.pathIn(segment)));
    });
}

function checkKeys(segment: SegmentPlan, report: Report): void {
  const written = TUNNEL.of(segment)!;
  for (const { settings, path } of [segment, ...segment.members])
    for (const key of OF_CABLES.filter((each) => each in settings))
      report.error(
        [...path, key],
        `a tunnel has no \`${key}\` of its own. Set that on a link that the tunnel crosses`,
      );
  for (const [key, modes] of Object.entries(MODES_WITH)) {
    if (key in written && !modes.includes(written.mode))
      report.error(
        TUNNEL.pathIn(segment, key),
        `\`${key}\` is for ${modes.join(' and ')}, not for ${written.mode}`,
      );
  }
  if (segment.members.some((member) => member.switchPort ?? member.segment !== segment))
    report.error(
      TUNNEL.pathIn(segment),
      'a tunnel in a topology joins routers or hosts, without VLANs. To put a tunnel in a bridge, write the commands in a `startup`',
    );
  const uncarried = written.mode === 'sit' ? segment.subnet : segment.ipv6Subnet;
  if (isBare(written.mode) && uncarried !== undefined)
    report.warn(
      TUNNEL.pathIn(segment),
      `${written.mode} does not carry IPv${familyOf(uncarried)}, but this tunnel has the subnet ${formatPrefix(uncarried)}. Use gre, which carries both IPv4 and IPv6`,
    );
  if (segment.kind === 'lan' && written.mode !== 'vxlan')
    report.error(
      TUNNEL.pathIn(segment),
      `${written.mode} joins two nodes, so it goes under \`links\`. For a LAN, use vxlan`,
    );
}

/** A protocol that runs on an end's port, with no neighbour there, tells of that port through the tunnel. */
function warnOfRecursion(
  { segment, node }: InterfacePlan,
  { address: own, port: outside }: End,
  report: Report,
): void {
  if (outside?.segment.subnet === undefined) return;
  const length = lengthOf(outside.segment.subnet);
  for (const protocol of ['ospf', 'rip']) {
    const runs = (member: InterfacePlan): boolean => {
      const process = member.node.settings[protocol];
      return (
        isMapping(process) &&
        !process.networks &&
        (member.settings[protocol] ?? member.segment.settings[protocol]) !== false
      );
    };
    const isPinned = ({ routes }: NodePlan): boolean =>
      [...routes.keys()].some((prefix) => contains(prefix, own) && lengthOf(prefix) >= length);
    const misled = segment.members.find(
      (other) => other.node !== node && runs(other) && !isPinned(other.node),
    );
    if (
      !misled ||
      !runs(outside) ||
      outside.segment.members.some((other) => other !== outside && runs(other))
    )
      continue;
    report.warn(
      TUNNEL.pathIn(segment),
      `\`${misled.node.name}\` will learn the way to ${formatAddress(own)} through the tunnel that ends there. The tunnel cannot carry its own packets. Write \`${protocol}: false\` on \`${outside.segment.name}\``,
    );
  }
}

function checkEnds(segment: SegmentPlan, plan: Plan, report: Report): boolean {
  for (const member of segment.members) {
    const { name } = member.node;
    const end = endsOf(plan).get(member);
    if (!end)
      report.error(member.path, `\`${name}\` needs a fixed address outside the tunnel, or an \`endpoint\``);
    else if (!end.port && !fixedAddressesOf(member.node).includes(end.address))
      report.warn(ENDPOINT.pathIn(member), `${formatAddress(end.address)} is not an address of \`${name}\``);
    else warnOfRecursion(member, end, report);
  }
  return segment.members.every((member) => endsOf(plan).get(member));
}

export function checkTunnels(plan: Plan, report: Report): void {
  const taken = new Map<string, string>();
  for (const segment of plan.segments.values()) {
    if (!isTunnel(segment)) {
      for (const path of segment.members.flatMap((member) =>
        ENDPOINT.of(member) ? [ENDPOINT.pathIn(member)] : [],
      ))
        report.error(path, `\`endpoint\` is for a tunnel, and \`${segment.name}\` has no \`tunnel\``);
      continue;
    }
    checkKeys(segment, report);
    if (!checkEnds(segment, plan, report)) continue;
    const twins = segment.members.flatMap((member) => {
      const { kind, key, local, remote, port: udpPort } = settingsOf(member, plan);
      const identity = JSON.stringify([member.node.name, kind, key, udpPort ?? [local, remote]]);
      const twin = taken.get(identity);
      taken.set(identity, segment.name);
      return twin ?? [];
    });
    if (twins.length > 0)
      report.error(
        TUNNEL.pathIn(segment),
        `this tunnel's packets cannot be told from those of \`${twins[0]}\`. Give it another key, VNI or endpoint`,
      );
  }
}
