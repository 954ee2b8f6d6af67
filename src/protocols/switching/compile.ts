// Switches and VLANs as a topology writes them.
import { type Edit, setRow } from '../../feature/config.ts';
import { boolean, duration, type Field, integer, oneOf, section, switchable } from '../../feature/fields.ts';
import {
  BRIDGE_DEVICE,
  type InterfacePlan,
  memberNamed,
  type NodePlan,
  oncePerPlan,
  type Plan,
  type Report,
  switchMac,
} from '../../feature/plan.ts';
import { local, setting } from '../../feature/setting.ts';
import { DEVICES } from '../../feature/tables/devices.ts';
import { DAY, SECOND } from '../../sim/time.ts';
import { ETHERNET_MTU } from '../../wire/ethernet.ts';
import { DEFAULT_VLAN } from '../../wire/vlan.ts';
import { depthsOf } from './depth.ts';
import { BRIDGE_DEFAULTS, type BridgeSettings, type PortSettings, type VlanSettings } from './settings.ts';
import { BRIDGE_PORTS } from './tables.ts';

/** The most that IEEE 802.1D allows, with the forward delay that goes with it, and the most that a BPDU can say. */
const LONG_TIMERS = { maxAge: 40 * SECOND, forwardDelay: 21 * SECOND };
const LONGEST_AGE = 255 * SECOND;
/** The costs of IEEE 802.1D-1998 table 8-5, each from a bandwidth up. */
const COSTS = [
  [10e9, 2],
  [1e9, 4],
  [100e6, 19],
  [16e6, 62],
  [10e6, 100],
  [0, 250],
];

export const STP = local(
  setting('switch', 'stp', 'Its spanning tree, which is on and rapid by default; or false.', () =>
    switchable({
      protocol: oneOf(['rstp', 'stp']).optional(),
      priority: integer(0, 0xffff).optional(),
      hello: duration(SECOND, 10 * SECOND).optional(),
      maxAge: duration(6 * SECOND, 40 * SECOND).optional(),
      forwardDelay: duration(2 * SECOND, 30 * SECOND).optional(),
    }),
  ),
);

const AGEING = local(
  setting('switch', 'ageing', 'How long it remembers an address; 300s by default, and 0 for a hub.', () =>
    duration(0, 10 * DAY),
  ),
);

function portOptions(): Field<Pick<PortSettings, 'cost' | 'priority' | 'edge' | 'guard'>> {
  return section({
    cost: integer(1, 0xffff).optional(),
    priority: integer(0, 63).optional(),
    edge: boolean().optional(),
    guard: boolean().optional(),
  });
}

const SEGMENT_STP = local(
  setting('segment', 'stp', "The spanning tree's settings for the switches' ports on it.", portOptions),
);
const MEMBER_STP = local(
  setting('member', 'stp', "The spanning tree's settings for this port of a switch.", portOptions),
);

export const SETTINGS = [STP, AGEING, SEGMENT_STP, MEMBER_STP];

/** The rapid tree's claims last for as many switches as `maxAge` has seconds, so a large network needs more. */
function rapidTimersFor(switches: readonly NodePlan[]): Partial<BridgeSettings> {
  const longest = switches.length * SECOND;
  if (longest <= BRIDGE_DEFAULTS.maxAge) return {};
  // Whichever switch is the root, none is more than twice as far from it as from the first.
  const isDeep = depthsOf(switches, () => 0).some(({ depth }) => 2 * depth * SECOND > LONG_TIMERS.maxAge);
  return isDeep && longest > LONG_TIMERS.maxAge
    ? { ...LONG_TIMERS, maxAge: Math.min(longest, LONGEST_AGE) }
    : LONG_TIMERS;
}

const surveyOf = oncePerPlan((plan) => {
  const switches = [...plan.nodes.values()].filter(({ kind }) => kind === 'switch');
  const usesVlans = ({ switchPort, vlan }: InterfacePlan): boolean =>
    switchPort ? switchPort.pvid !== DEFAULT_VLAN || switchPort.tagged.length > 0 : vlan !== undefined;
  return {
    numbers: new Map(switches.map(({ name }, index) => [name, index])),
    rapidTimers: rapidTimersFor(switches),
    hasVlans: switches.some(({ interfaces }) => interfaces.some(usesVlans)),
  };
});

export function bridgeSettingsOf(node: NodePlan, plan: Plan): BridgeSettings {
  const { hasVlans, rapidTimers } = surveyOf(plan);
  const stp = STP.of(node);
  const { protocol = 'rstp', ...written } = stp || {};
  const rapid = protocol === 'rstp';
  return {
    ...BRIDGE_DEFAULTS,
    ...(rapid && rapidTimers),
    ...written,
    stp: stp !== false,
    rapid,
    ageing: AGEING.of(node) ?? BRIDGE_DEFAULTS.ageing,
    vlanFiltering: hasVlans,
  };
}

function portSettingsOf(member: InterfacePlan): PortSettings {
  const wire = member.wire!;
  const { pvid, tagged } = member.switchPort!;
  const switchPorts = wire.members.filter(({ switchPort }) => switchPort).length;
  return {
    cost: COSTS.find(([least]) => wire.medium.bandwidth >= least)![1],
    edge: switchPorts === 1,
    shared: switchPorts > 2,
    ...SEGMENT_STP.of(wire),
    ...MEMBER_STP.of(member),
    vlans: { pvid, untagged: tagged.includes(pvid) ? [] : [pvid], tagged },
  };
}

/** `why` cites the guard's own line. */
function guardEdits(port: InterfacePlan, plan: Plan): Edit[] {
  if (!(MEMBER_STP.of(port)?.guard ?? SEGMENT_STP.of(port.wire!)?.guard)) return [];
  const path = MEMBER_STP.of(port)?.guard
    ? MEMBER_STP.pathIn(port, 'guard')
    : SEGMENT_STP.pathIn(port.wire!, 'guard');
  return [setRow(BRIDGE_PORTS, port.name, { guard: true }, plan.originOf(path))];
}

function bridgeEdits(node: NodePlan, plan: Plan): Edit[] {
  const name = BRIDGE_DEVICE;
  const { mac = switchMac(surveyOf(plan).numbers.get(node.name)!), mtu = ETHERNET_MTU } =
    memberNamed(node, name) ?? {};
  const origin = plan.originOf(STP.writtenIn(node) ?? node.path);
  const tagged = node.interfaces.flatMap(({ vlan }) => vlan?.id ?? []);
  const vlans = { pvid: DEFAULT_VLAN, untagged: tagged.includes(DEFAULT_VLAN) ? [] : [DEFAULT_VLAN], tagged };
  const ports = node.interfaces.filter(({ switchPort }) => switchPort);
  return [
    setRow(DEVICES, name, { name, link: bridgeSettingsOf(node, plan), up: true, mac, mtu }, origin),
    setRow(BRIDGE_PORTS, name, { vlans }, origin),
    ...ports.flatMap((port) => [
      setRow(DEVICES, port.name, { master: name }, plan.originOf(port.path)),
      setRow(BRIDGE_PORTS, port.name, portSettingsOf(port), plan.originOf(port.path)),
      ...guardEdits(port, plan),
    ]),
  ];
}

export function compile(node: NodePlan, plan: Plan): Edit[] {
  const subinterfaces = node.interfaces.flatMap(({ name, vlan, mac, mtu, path, settings }) => {
    if (!vlan) return [];
    const link: VlanSettings = { kind: 'vlan', ...vlan };
    return setRow(
      DEVICES,
      name,
      { name, link, up: settings.state !== 'down', mac, mtu },
      plan.originOf(path),
    );
  });
  return node.kind === 'switch' ? [...bridgeEdits(node, plan), ...subinterfaces] : subinterfaces;
}

export function checkNode(node: NodePlan, _: Plan, report: Report): void {
  for (const member of node.interfaces) {
    const written = MEMBER_STP.writtenIn(member);
    if (written && !member.switchPort) report.error(written, "`stp` is for a switch's port");
    const shared = member.wire && SEGMENT_STP.writtenIn(member.wire);
    if (
      shared &&
      member === member.wire.members[0] &&
      !member.wire.members.some(({ switchPort }) => switchPort)
    )
      report.error(shared, "`stp` is for a switch's port, and no switch is on this segment");
  }
  if (node.kind !== 'switch') return;
  const port = memberNamed(node, BRIDGE_DEVICE);
  if (port?.wire) report.error(port.path, `\`${BRIDGE_DEVICE}\` is the name of a switch's own interface`);
  if (port && node.interfaces.some(({ vlan }) => vlan?.id === DEFAULT_VLAN))
    report.error(
      [...node.path, 'ip'],
      '`ip` and `vlans` both give this switch an address in VLAN 1. Keep one of them',
    );
}
