// Seen from outside the nodes: what stands between a client and a lease. For `why` and `wait converged`.
import { carrierStep, crashOf } from '../../feature/fault-steps.ts';
import { suspectsFor } from '../../feature/near-miss.ts';
import { asCause, type Cause, cause, within } from '../../feature/question.ts';
import { memberNamed } from '../../feature/plan.ts';
import { ADDRESSES } from '../../feature/tables/addresses.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import type { Port } from '../../net/port.ts';
import { MINUTE, type Nanos } from '../../sim/time.ts';
import type { Device } from '../../stack/devices/device.ts';
import type { NextHop } from '../../stack/routes.ts';
import { counted } from '../../text/words.ts';
import { type Address, contains, type Ipv4, formatAddress, UNSPECIFIED } from '../../wire/address.ts';
import type { DhcpClient } from './client.ts';
import { clientOf } from './server.ts';
import {
  DHCP_CLIENTS,
  DHCP_POOLS,
  DHCP_RELAY,
  DHCP_RELAYS,
  DHCP_SERVER,
  DHCP_SERVERS,
  ONLY,
} from './tables.ts';
import { DHCPV6_CLIENTS } from './v6/tables.ts';

/** How long a lease is waited for when nothing visible is in its way. It allows for several retransmissions. */
const PATIENCE: Nanos = 10 * MINUTE;
const MAX_HOPS = 64;

/** Undefined if nothing is in the way. */
type Obstacle = Cause | string | undefined;

/** Where a walk along the routing tables ends: with the device by which it arrives, or with why it cannot. */
interface Arrival {
  readonly by?: Device;
  readonly deadEnd?: Obstacle;
}

function hasAddress({ kernel, config }: LiveNode, address: Address): boolean {
  return kernel?.owns(address) ?? [...config.rows(ADDRESSES).values()].some((row) => row.address === address);
}

function walk(from: LiveNode, destination: Ipv4, world: World): Arrival {
  let node = from as LiveNode | undefined;
  let by: Device | undefined;
  for (let hops = 0; node?.kernel && !node.kernel.owns(destination) && hops < MAX_HOPS; hops++) {
    const hop: NextHop | undefined = node.kernel.routes.active.lookup(destination)?.nextHops.at(0);
    if (!hop) return { deadEnd: `${node.name} has no route to ${formatAddress(destination)}` };
    const port: Port | undefined = hop.iface.port?.segment.ports.find(
      (each) => world.nodes.has(each.node) && hasAddress(world.node(each.node), hop.via || destination),
    );
    node = port && world.node(port.node);
    by = port && node?.kernel?.interface(port.name);
  }
  return node && !node.kernel ? { deadEnd: crashOf(world, node.name) } : { by };
}

/** The request comes in by a device, and from the relay at `giaddr` if there is one. */
function serverObstacle(
  server: LiveNode,
  { iface, kernel }: DhcpClient,
  world: World,
  by?: Device,
  giaddr?: Ipv4,
): Obstacle {
  const daemon = server.daemon(DHCP_SERVER);
  if (!daemon) return crashOf(world, server.name, `the server ${server.name} has crashed`);
  if (by && !daemon.listensOn(by)) return `the DHCP server on ${server.name} does not listen on ${by.name}`;
  const lan = memberNamed(world.node(kernel.name).plan, iface.name)?.segment.name ?? iface.name;
  const pools = daemon.poolsAt(giaddr ?? daemon.placeOf(by!));
  if (pools.length === 0) return `${server.name} has no DHCP pool for ${lan}`;
  const client = clientOf({ chaddr: iface.mac, options: {} });
  if (pools.some((pool) => pool.choose(client) !== undefined)) return undefined;
  if (pools.some((pool) => pool.free > 0))
    return `${server.name} has no DHCP pool on ${lan} that admits this client`;
  const size = pools.reduce((sum, pool) => sum + pool.size, 0);
  return `the pool of ${server.name} for ${lan} is exhausted (it has ${counted(size, 'address', 'addresses')})`;
}

/** The relay is at fault if its address is nobody's, or if another node has the pool. */
function noServerAt(address: Ipv4, relay: LiveNode, giaddr: Ipv4, world: World): string {
  const owner = world.ownerOf(address);
  const meant = [...world.nodes.values()].find(
    ({ config }) =>
      config.row(DHCP_SERVERS, ONLY) &&
      [...config.rows(DHCP_POOLS).values()].some(({ subnet }) => contains(subnet, giaddr)),
  );
  if (owner && !meant)
    return `${owner.name} runs no DHCP server, though ${relay.name} relays to it at ${formatAddress(address)}`;
  const advice = meant ? `; ${meant.name} has the pool` : '';
  return `${relay.name} relays to ${formatAddress(address)}, which is no DHCP server${advice || (owner ? '' : suspectsFor(address, world))}`;
}

function relayObstacles(relay: LiveNode, dev: string, client: DhcpClient, world: World): Obstacle[] {
  const config = relay.daemon(DHCP_RELAY)?.config;
  if (!config) return [crashOf(world, relay.name, `the relay ${relay.name} has crashed`)];
  const giaddr = relay.kernel!.interface(dev)!.address;
  if (config.lans?.includes(dev) === false || giaddr === UNSPECIFIED)
    return [`${relay.name} does not relay for ${dev}`];
  return config.servers.map((address) => {
    const server = world.ownerOf(address);
    // What a further relay does with it is left to the client's own attempts.
    if (server?.daemon(DHCP_RELAY)) return undefined;
    if (!server?.config.row(DHCP_SERVERS, ONLY)) return noServerAt(address, relay, giaddr, world);
    const [there, back] = [walk(relay, address, world), walk(server, giaddr, world)];
    const isDeaf = back.by && config.uplinks?.includes(back.by.name) === false;
    const broken =
      there.deadEnd ??
      back.deadEnd ??
      (isDeaf ? `${relay.name} does not listen on ${back.by.name}` : undefined);
    return (
      serverObstacle(server, client, world, there.by, giaddr) ??
      (broken &&
        within(broken, (text) => `between the relay ${relay.name} and the server ${server.name}, ${text}`))
    );
  });
}

/** Whether any node is a server, or a wire leads to the outside, where there may be one. */
function mayBeServed({ nodes, segments }: World): boolean {
  const isOutside = ({ node, carrier }: Port): boolean => carrier && !nodes.get(node)?.kernel;
  return (
    [...nodes.values()].some(({ config }) => config.row(DHCP_SERVERS, ONLY)) ||
    [...segments.values()].some(({ ports }) => ports.some(isOutside))
  );
}

/** What stands in the way at one of the LAN's ports; nothing if no server or relay is behind it. */
function obstaclesAt(port: Port, client: DhcpClient, world: World): Obstacle[] {
  const node = world.nodes.get(port.node);
  // A wire has a port of its own, or that of a node which it has put out of action.
  if (!node || (!node.kernel && port.carrier)) return ['no offer has come from outside the lab yet'];
  const device = node.kernel?.interface(port.name);
  // What is beyond a bridge is left to the client's own attempts.
  if (device?.master) return mayBeServed(world) ? [undefined] : ['no node runs a DHCP server'];
  return obstaclesOn(node, port.name, client, world);
}

function obstaclesOn(node: LiveNode, dev: string, client: DhcpClient, world: World): Obstacle[] {
  if (node.config.row(DHCP_SERVERS, ONLY))
    return [serverObstacle(node, client, world, node.kernel?.interface(dev))];
  return node.config.row(DHCP_RELAYS, ONLY) ? relayObstacles(node, dev, client, world) : [];
}

/** Why no lease can come; undefined if some server seems able to give one. */
function obstacleFor(client: DhcpClient, world: World): Obstacle {
  const { name, up, port } = client.iface;
  if (client.state === 'RELEASED') return 'it released its lease; `dhcp renew` asks for another';
  if (!up) return cause(`${name} is down`, carrierStep(world, client.kernel.name, name));
  if (!port) return undefined;
  const { segment } = port;
  if (segment.medium.loss === 1) return `${segment.name} loses every frame`;
  const obstacles = segment.ports.flatMap((other) =>
    other.node === port.node ? [] : obstaclesAt(other, client, world),
  );
  return allOf(obstacles, segment.name);
}

/** One server or relay with nothing in its way is enough. */
function allOf(obstacles: readonly Obstacle[], segment: string): Obstacle {
  if (obstacles.length === 0) return `there is no DHCP server or relay on ${segment}`;
  if (!obstacles.every((each) => each !== undefined)) return undefined;
  const causes = obstacles.map(asCause);
  return cause(
    [...new Set(causes.map(({ text }) => text))].join('; '),
    ...causes.flatMap(({ origins }) => origins),
  );
}

/** What stands in the way at every server and relay that the topology's switches join to the client. */
function beyondSwitches(client: DhcpClient, world: World): Obstacle {
  const own = memberNamed(world.node(client.kernel.name).plan, client.iface.name);
  if (!own || own.segment === own.wire) return undefined;
  const obstacles = own.segment.members.flatMap(({ node, name }) =>
    node === own.node ? [] : obstaclesOn(world.node(node.name), name, client, world),
  );
  return allOf(obstacles, own.segment.name);
}

export function whyNoLease(client: DhcpClient, world: World): Cause {
  const isIgnored = client.state === 'SELECTING' && client.attempts > 1;
  const progress = isIgnored
    ? `${client.attempts} DISCOVERs have brought no offer`
    : 'it is still asking; try `wait converged`';
  return asCause(obstacleFor(client, world) ?? beyondSwitches(client, world) ?? progress);
}

function unleased(node: LiveNode | undefined): DhcpClient[] {
  return node?.daemon(DHCP_CLIENTS)?.clients.filter(({ lease }) => !lease) ?? [];
}

export function awaitedLease(node: LiveNode, world: World, since: Nanos): string | undefined {
  if (world.sim.now - since > PATIENCE) return undefined;
  const client =
    unleased(node).find((each) => obstacleFor(each, world) === undefined) ??
    node.daemon(DHCPV6_CLIENTS)?.clients.find((each) => each.awaitsAnswer(since));
  return client && `DHCP on ${client.iface.name} waits for a lease`;
}
