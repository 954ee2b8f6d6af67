// What switches and VLANs add to `why`.
import type { Loss } from '../../../feature/feature.ts';
import { type InterfacePlan, memberNamed } from '../../../feature/plan.ts';
import { type Cause, foremost, type Question } from '../../../feature/question.ts';
import { cite } from '../../../feature/reasoning.ts';
import { ADDRESSES } from '../../../feature/tables/addresses.ts';
import { DEVICES } from '../../../feature/tables/devices.ts';
import { mayForward } from '../../../feature/wiring.ts';
import type { LiveNode, World } from '../../../feature/world.ts';
import { BLACKHOLE, NO_ARP_ANSWER, NO_ROUTE, TTL_EXPIRED } from '../../../stack/events.ts';
import { NO_NEIGHBOR_ANSWER } from '../../../stack/ipv6/events.ts';
import { type Address, formatAddress, UNSPECIFIED } from '../../../wire/address.ts';
import { bridgesOf } from '../bridge.ts';
import { attachmentsOf, listed, loopsAmong } from '../loops.ts';
import { BRIDGE_PORTS, bridgeOver, membershipOf } from '../tables.ts';
import { type Obstacle, Search, type Station } from './obstacles.ts';
import { loosePorts, strayVlan } from './slips.ts';

/** The losses that the way to a neighbour can explain, beside a switch's own drops. */
const ON_THE_WAY = [NO_ARP_ANSWER.name, NO_NEIGHBOR_ANSWER.name, 'unclaimed', 'partition', 'node-off'];

/** The loops whose frames reach any of these nodes. */
function storms(nodes: readonly LiveNode[], world: World): string[] {
  const bridges = [...world.nodes.values()].flatMap(({ kernel }) => bridgesOf(kernel));
  const near = nodes.flatMap(({ plan }) => plan.interfaces.flatMap(({ wire }) => wire?.name ?? []));
  const sentences = loopsAmong(bridges.flatMap(attachmentsOf))
    .filter(({ reach }) => near.some((name) => reach.has(name)))
    .map(({ switches }) => {
      const off = switches.filter((name) => bridgesOf(world.node(name).kernel).some(({ tree }) => !tree));
      const reason =
        off.length > 0
          ? `the spanning tree (\`stp\`) is off on ${listed(off)}`
          : 'the spanning tree blocks no port in it';
      return `broadcast storm: flooded frames go round a loop through ${listed(switches)} for ever, since ${reason}`;
    });
  return [...new Set(sentences)];
}

export function hazards(node: LiveNode, world: World): string[] {
  return storms([node], world);
}

/** A port and its subinterfaces have one link-local address, so the one in the sender's network is taken. */
function stationWith(address: Address, from: Station, world: World): Station | undefined {
  const node = world.ownerOf(address);
  if (!node) return undefined;
  const devices = [
    ...(node.kernel?.interfaces ?? []).filter((iface) => iface.has(address)).map(({ name }) => name),
    ...[...node.config.rows(ADDRESSES).values()]
      .filter((row) => row.address === address)
      .map(({ dev }) => dev),
  ];
  const isJoined = (dev: string): boolean => new Search(world, from, { node, dev }).obstacles !== undefined;
  const network = memberNamed(from.node.plan, from.dev)?.segment;
  const isPlanned = (dev: string): boolean =>
    network !== undefined && memberNamed(node.plan, dev)?.segment === network;
  const dev = new Set(devices).size > 1 ? (devices.find(isPlanned) ?? devices.find(isJoined)) : undefined;
  return devices.length > 0 ? { node, dev: dev ?? devices[0] } : undefined;
}

function obstaclesBetween(from: Station, to: Station, world: World): Obstacle[] | undefined {
  const { master } = from.node.config.row(DEVICES, from.dev)!;
  if (master !== undefined) {
    const text = `${from.dev} of ${from.node.name} is a port of ${master}, which takes all its frames; give its address to ${master}`;
    return [{ text }];
  }
  const { obstacles, isSwitched, isPartial } = new Search(world, from, to);
  return isSwitched && !isPartial ? obstacles : [];
}

/** The port that a station is plugged into, if its switch tells VLANs apart. */
function portBeside(
  { node, dev }: Station,
  world: World,
): { name: string; pvid: number; cited: string } | undefined {
  const beside = memberNamed(node.plan, dev)?.wire?.members.find((member) => member.node.name !== node.name);
  const config = beside && world.node(beside.node.name).config;
  if (!config || !bridgeOver(config, beside.name)?.link.vlanFiltering) return undefined;
  return {
    name: `the port ${beside.name} of ${beside.node.name}`,
    pvid: membershipOf(config, beside.name).pvid,
    cited: cite(config.originOf(BRIDGE_PORTS, beside.name, 'vlans')),
  };
}

/** Of two ports in different VLANs, either may be the wrong one. */
export function accessPortOf(station: Station, world: World): string {
  const port = portBeside(station, world);
  return port ? `; ${port.name} puts ${station.node.name} in VLAN ${port.pvid}${port.cited}` : '';
}

/** A link that is down would do no harm, if the trunks of the other way had the VLAN. */
function unreadyDetour(from: Station, to: Station, world: World): Cause[] {
  const { obstacles = [] } = new Search(world, from, to, { avoidsDeadLinks: true });
  if (obstacles.some(({ kind }) => kind !== 'membership')) return [];
  return obstacles.map(({ text }) => foremost(`the way round the link that is down fails too: ${text}`));
}

/** Of a tag that a node does not expect: the switch's port that sends it so. */
function senderOf(station: Station, world: World): string {
  const port = portBeside(station, world);
  return port ? `; ${port.name} sends them so${port.cited}` : '';
}

function blockedWay({ drop, hops, destination }: Loss, world: World): (string | Cause)[] {
  const last = hops.at(-1);
  if (!last || !(drop.reason.topic === 'bridge' || ON_THE_WAY.includes(drop.reason.name))) return [];
  const address = last.via === UNSPECIFIED ? destination : last.via;
  const from = { node: world.node(last.node), dev: last.dev };
  const to = stationWith(address, from, world);
  if (!to || !from.node.config.row(DEVICES, from.dev)) return [];
  const there = obstaclesBetween(from, to, world);
  const loose = there?.length ? [] : loosePorts(from, to, address, world);
  if (!there) {
    const text = `${formatAddress(address)} is ${to.node.name}, which no switch joins to ${from.dev} of ${last.node}`;
    return loose.length > 0 ? loose : [text];
  }
  const [sender, receiver, obstacles] =
    there.length > 0 ? [from, to, there] : [to, from, obstaclesBetween(to, from, world) ?? []];
  if (obstacles.length === 0) return new Search(world, from, to).obstacles ? [] : loose;
  const strays = obstacles.some(isAboutVlans) ? [from, to].flatMap((end) => strayVlan(end, world)) : [];
  // Past a port that lacks the VLAN, the search can only guess at the tag.
  const isGuessed = obstacles.some(({ kind }) => kind === 'membership');
  return [
    ...strays,
    ...(obstacles.some(isAboutVlans) ? [] : unreadyDetour(sender, receiver, world)),
    ...obstacles.flatMap(({ kind, text }) => {
      if (kind === 'tag') return isGuessed ? [] : text + senderOf(receiver, world);
      return kind === 'membership' ? text + accessPortOf(sender, world) : text;
    }),
  ];
}

function isAboutVlans({ kind }: Obstacle): boolean {
  return kind === 'membership' || kind === 'tag';
}

function isBehindSwitch({ segment, wire, address, dhcp }: InterfacePlan): boolean {
  return segment !== wire && (address !== undefined || dhcp);
}

/** What keeps a host whose VLAN has no router from the nearest one, or else from its peer. */
function strandedFrom(host: LiveNode, peer: LiveNode | undefined, world: World): string[] {
  const own = host.plan.interfaces.find(isBehindSwitch);
  const forwards = ({ node }: InterfacePlan): boolean => mayForward(world.node(node.name));
  if (!own || host.plan.interfaces.some(({ segment }) => segment.members.some(forwards))) return [];
  const from = { node: host, dev: own.name };
  const ways = [...world.nodes.values()]
    .filter((node) => node === peer || mayForward(node))
    .flatMap((node) => node.plan.interfaces.filter(isBehindSwitch).map(({ name }) => ({ node, dev: name })))
    .map((to) => ({ to, obstacles: obstaclesBetween(from, to, world) ?? [] }))
    .filter(({ obstacles }) => obstacles.some(isAboutVlans))
    .sort((a, b) => a.obstacles.length - b.obstacles.length);
  const nearest = ways.find(({ to }) => mayForward(to.node)) ?? ways.at(0);
  if (!nearest) return [];
  const obstacle = nearest.obstacles.find(isAboutVlans)!;
  return [
    `${host.name} is cut off from ${nearest.to.node.name}: ${obstacle.text}${accessPortOf(from, world)}`,
  ];
}

/** Where addresses are automatic, each piece of a broken VLAN gets a subnet, and what is missed is a route. */
function strandedEnds({ drop, destination }: Loss, world: World): string[] {
  if (![NO_ROUTE, BLACKHOLE, TTL_EXPIRED].some((reason) => reason === drop.reason)) return [];
  const [sender, owner] = [world.nodes.get(drop.place), world.ownerOf(destination)];
  const near = sender ? strandedFrom(sender, owner, world) : [];
  return near.length > 0 || !owner ? near : strandedFrom(owner, undefined, world);
}

/** A client that is alone in its piece of a VLAN gets no lease. */
export function answer(question: Question, world: World): Cause[] {
  if (question.kind !== 'address') return [];
  const host = world.node(question.node);
  const own = host.plan.interfaces.find(isBehindSwitch);
  const isAlone = own?.segment.members.every(({ dhcp }) => dhcp);
  return isAlone ? strandedFrom(host, undefined, world).map(foremost) : [];
}

export function explain(loss: Loss, world: World): (string | Cause)[] {
  const senders = loss.hops.slice(-1).map(({ node }) => world.node(node));
  return [...blockedWay(loss, world), ...strandedEnds(loss, world), ...storms(senders, world)];
}
