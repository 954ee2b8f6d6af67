// For `why`: what is wrong beside a way through switches, where the way itself shows only the result.
import { isBare } from '../../../feature/near-miss.ts';
import { type InterfacePlan, memberNamed } from '../../../feature/plan.ts';
import { type Cause, cause, foremost } from '../../../feature/question.ts';
import { DEVICES } from '../../../feature/tables/devices.ts';
import type { LiveNode, World } from '../../../feature/world.ts';
import type { Address } from '../../../wire/address.ts';
import { isBridge, isVlan } from '../settings.ts';
import { bridgeOver, membershipOf } from '../tables.ts';
import type { Station } from './obstacles.ts';

function bridgeOf({ config }: LiveNode): string | undefined {
  return [...config.rows(DEVICES).values()].find(({ link }) => isBridge(link))?.name;
}

/** The ports that cables join to a station, directly or through nodes that have a bridge. */
function portsAround({ node, dev }: Station, world: World): Set<InterfacePlan> {
  const link = node.config.row(DEVICES, dev)?.link;
  const ports = new Set(memberNamed(node.plan, link && isVlan(link) ? link.parent : dev)?.wire?.members);
  const passed = new Set([node.name]);
  for (const port of ports) {
    if (passed.has(port.node.name) || bridgeOf(world.node(port.node.name)) === undefined) continue;
    passed.add(port.node.name);
    for (const member of port.node.interfaces.flatMap(({ wire }) => wire?.members ?? [])) ports.add(member);
  }
  return ports;
}

/** A cabled port that is in no bridge and has no address does nothing. */
export function loosePorts(from: Station, to: Station, like: Address, world: World): Cause[] {
  const [near, far] = [from, to].map((station) => portsAround(station, world));
  const isFirst = ({ wire }: InterfacePlan): boolean =>
    [from, to].some(({ node, dev }) => wire === memberNamed(node.plan, dev)?.wire);
  const between = [...new Set([...near, ...far])].filter(
    (port) => isFirst(port) || (near.has(port) && far.has(port)),
  );
  return between.flatMap((port) => {
    const node = world.node(port.node.name);
    const bridge = bridgeOf(node);
    if (bridge === undefined || !isBare(port, like, world)) return [];
    const text = `${node.name} has not made ${port.name} a port of its bridge ${bridge}`;
    const removal = node.config.originOf(DEVICES, port.name, 'master');
    const origin = removal && 'step' in removal ? removal : node.config.originOf(DEVICES, bridge);
    return foremost(cause(text, origin));
  });
}

/** A subinterface in a VLAN that no switch knows is likelier to be wrong than all their ports are. */
export function strayVlan(station: Station, world: World): Cause[] {
  const { node, dev } = station;
  const link = node.config.row(DEVICES, dev)?.link;
  if (!link || !isVlan(link)) return [];
  const vlans = [...portsAround(station, world)].flatMap((port) => {
    const { config } = world.node(port.node.name);
    if (!bridgeOver(config, port.name)?.link.vlanFiltering) return [];
    const { untagged, tagged } = membershipOf(config, port.name);
    return [...untagged, ...tagged];
  });
  if (vlans.length === 0 || vlans.includes(link.id)) return [];
  const text = `${node.name} tags the frames of ${dev} for VLAN ${link.id}, which no switch has on any port`;
  return [foremost(cause(text, node.config.originOf(DEVICES, dev, 'link')))];
}
