// Which node's routes failed a packet. It is often not the one that dropped it: a default route carries it on.
import type { Loss } from '../../feature/feature.ts';
import { memberNamed } from '../../feature/plan.ts';
import { type Cause, link, remark, symptom } from '../../feature/question.ts';
import { distancesFrom, homeOf, subnetAround } from '../../feature/wiring.ts';
import type { World } from '../../feature/world.ts';
import type { RouteChoice } from '../../net/network.ts';
import { BLACKHOLE, NO_ROUTE, REFUSED_BY_ROUTE, TTL_EXPIRED } from '../../stack/events.ts';
import { STATIC } from '../../stack/routes.ts';
import {
  type Address,
  contains,
  formatAddress,
  formatPrefix,
  lengthOf,
  type Prefix,
  UNSPECIFIED,
} from '../../wire/address.ts';
import { dataOf, firstRepeat } from './loss.ts';
import { tunnelTowards } from './overlay.ts';
import { wrongWay } from './static-routes.ts';

interface Step extends RouteChoice {
  readonly next: string;
}

/** Those that were chosen for the packet's last destination, and once round a loop. */
function stepsOf({ hops, drop, destination }: Loss, world: World): Step[] {
  const own = hops.slice(hops.findLastIndex(({ prefix }) => !contains(prefix, destination)) + 1);
  const repeat = firstRepeat(own);
  const last = own.at(-1);
  // A firewall or a NAT drops a packet after its route is chosen.
  const end = (last?.node === drop.place && world.ownerOf(last.via)?.name) || drop.place;
  return own
    .map((hop, index) => ({ ...hop, next: own.at(index + 1)?.node ?? end }))
    .slice(0, repeat < 0 ? undefined : repeat)
    .filter(({ node, next }) => next !== node && world.nodes.has(next));
}

/** The first static, leased or default route into a part of the network from which the only way on is back. */
export function wrongTurn(loss: Loss, world: World): Step | undefined {
  const home = homeOf(loss.destination, world);
  const distances = distancesFrom(home, world);
  return stepsOf(loss, world).find(
    ({ node, next, protocol, prefix, via, dev }) =>
      ([STATIC.name, 'dhcp'].includes(protocol) || (lengthOf(prefix) === 0 && !isRoutingLoss(loss))) &&
      via !== UNSPECIFIED &&
      memberNamed(world.node(node).plan, dev) !== undefined &&
      distances.get(next)! > distances.get(node)! &&
      !distancesFrom(home, world, [node]).has(next),
  );
}

/** A default route that took the packet into the network under a tunnel, where it was lost. */
function pastTunnel(loss: Loss, world: World): Step | undefined {
  const { destination, drop, hops } = loss;
  return stepsOf(loss, world).find(({ node, dev, prefix }) => {
    const tunnel = lengthOf(prefix) === 0 && tunnelTowards(destination, world.node(node), world);
    if (!tunnel || tunnel.dev === dev) return false;
    return drop.place !== tunnel.far && hops.every((hop) => hop.node !== tunnel.far);
  });
}

/** Of a loop's routes, those that lead furthest from the destination; written ones before learned ones. */
function worstInLoop(loss: Loss, world: World): Step[] {
  const steps = stepsOf(loss, world);
  const start = steps.findIndex(({ node }) => node === steps.at(-1)!.next);
  if (start < 0) return [];
  const circle = steps.slice(start);
  const written = circle.filter(({ protocol }) => protocol === STATIC.name);
  const suspects = written.length > 0 ? written : circle;
  const distances = distancesFrom(homeOf(loss.destination, world), world);
  const detour = ({ node, next }: Step): number => (distances.get(next) ?? 0) - (distances.get(node) ?? 0);
  const worst = Math.max(...suspects.map(detour));
  return suspects
    .filter((step) => detour(step) === worst)
    .sort((a, b) => lengthOf(a.prefix) - lengthOf(b.prefix));
}

function lacksRoute(node: string, address: Address, used: Prefix | undefined): Cause {
  const text = used === undefined ? 'no route' : `no better route than ${formatPrefix(used)}`;
  const shortest = used === undefined ? 0 : lengthOf(used) + 1;
  return link(`${node} has ${text} to ${formatAddress(address)}`, { kind: 'route', node, address, shortest });
}

export function blameStep(step: Step, destination: Address, world: World): Cause {
  const subnet = subnetAround(destination, world);
  const isMeantForIt = subnet !== undefined && lengthOf(step.prefix) >= lengthOf(subnet);
  return step.protocol === STATIC.name && isMeantForIt
    ? wrongWay(step, step.next, destination, world)
    : lacksRoute(step.node, destination, step.prefix);
}

function loop({ hops }: Loss): Cause {
  const end = firstRepeat(hops);
  if (end < 0) return symptom(`the path is longer than its TTL allows: ${hops.length} hops`);
  const circle = hops.slice(
    hops.findIndex(({ node }) => node === hops[end].node),
    end,
  );
  const routes = circle.map(
    ({ node, prefix, via }) => `${node} sends ${formatPrefix(prefix)} to ${formatAddress(via)}`,
  );
  return remark(
    `routing loop: ${[...circle, hops[end]].map(({ node }) => node).join(' -> ')} (${routes.join('; ')})`,
  );
}

export function isRoutingLoss({ drop }: Loss): boolean {
  return [NO_ROUTE, BLACKHOLE, REFUSED_BY_ROUTE, TTL_EXPIRED].some((reason) => reason === drop.reason);
}

export function routingCauses(loss: Loss, world: World): Cause[] {
  if (!isRoutingLoss(loss)) return [];
  const { drop, destination, leg } = loss;
  const turn = wrongTurn(loss, world) ?? pastTunnel(loss, world);
  if (drop.reason === TTL_EXPIRED) {
    const steps = turn ? [turn] : worstInLoop(loss, world);
    return [...steps.map((step) => blameStep(step, destination, world)), loop(loss)];
  }
  if (turn) return [blameStep(turn, destination, world)];
  const lacking = lacksRoute(
    drop.place,
    destination,
    dataOf(drop, BLACKHOLE) ?? dataOf(drop, REFUSED_BY_ROUTE)?.prefix,
  );
  const owner = world.ownerOf(destination);
  if (leg === 'request' || !owner || drop.reason !== NO_ROUTE) return [lacking];
  return [
    lacking,
    remark(`no return route: the request arrived, but ${drop.place} has no route back to ${owner.name}`),
  ];
}
