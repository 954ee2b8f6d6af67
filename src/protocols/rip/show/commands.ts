import { type Command, nodeCommand, readWords } from '../../../feature/command.ts';
import type { Mark, Overlay } from '../../../feature/feature.ts';
import { anyPrefix } from '../../../feature/fields.ts';
import { markWay } from '../../../feature/marks.ts';
import { subnetsOf } from '../../../feature/plan.ts';
import type { LiveNode } from '../../../feature/world.ts';
import { SECOND } from '../../../sim/time.ts';
import { compareAddresses, familyOf, formatAddress, formatPrefix } from '../../../wire/address.ts';
import { INFINITY } from '../../../wire/rip.ts';
import { daemonsOf, RIP, type RipDaemon } from '../daemon.ts';
import { REFUSALS } from '../events.ts';

const unavailable = (node: LiveNode): string | undefined =>
  daemonsOf(node).length > 0 ? undefined : 'does not run RIP';

function routeRows({ table, now }: RipDaemon): object[] {
  const routes = [...table.routes.values()].sort((a, b) => compareAddresses(a.prefix, b.prefix));
  return routes.flatMap((route) =>
    (route.own ? [undefined] : route.paths).map((path) => {
      const left = table.deadlineOf(route, path) - now;
      return {
        prefix: formatPrefix(route.prefix),
        metric: route.metric,
        source: route.own?.source ?? 'learned',
        via: path && formatAddress(path.via),
        dev: path?.peer.iface.name,
        tag: route.tag || undefined,
        expiresIn: left === Infinity ? undefined : Math.ceil(left / SECOND),
      };
    }),
  );
}

function neighborRows({ interfaces, now, config }: RipDaemon): object[] {
  return [...interfaces.values()]
    .flatMap(({ peers }) => [...peers.values()])
    .filter(({ heardAt }) => now < heardAt + config.timeout)
    .map(({ address, iface, heardAt, refusal }) => ({
      address: formatAddress(address),
      dev: iface.name,
      heardAgo: Math.floor((now - heardAt) / SECOND),
      problem: refusal && REFUSALS[refusal],
    }));
}

export const COMMANDS: readonly Command[] = [
  nodeCommand({
    usage: 'show rip',
    summary: "RIP's table, with each route's metric and timer",
    unavailable,
    run: ({ node }) => daemonsOf(node).flatMap(routeRows),
  }),
  nodeCommand({
    usage: 'show rip neighbors',
    summary: 'the RIP routers that have been heard, and why any is refused',
    unavailable,
    run: ({ node }) => daemonsOf(node).flatMap(neighborRows),
  }),
];

export const METRICS: Overlay = {
  name: 'RIP metrics',
  argument: 'prefix',
  applies: (world) => [...world.nodes.values()].some((node) => !unavailable(node)),
  marks(world, _, argument) {
    const prefix = readWords(anyPrefix(), argument);
    const nodes = new Map<string, Mark>();
    const segments = new Map<string, Mark>(
      [...world.segments.keys()].map((name) => [name, { inactive: true }]),
    );
    for (const node of world.nodes.values()) {
      const route = node.daemon(RIP[familyOf(prefix)])?.table.routes.get(prefix);
      if (!route) continue;
      const group = route.metric === INFINITY ? 'unreachable' : 'reachable';
      nodes.set(node.name, { label: `metric ${route.metric}`, group });
      for (const { segment } of route.own ? node.plan.interfaces : [])
        if (subnetsOf(segment).includes(prefix)) segments.set(segment.name, { group });
      for (const { peer } of route.metric < INFINITY ? route.paths : []) {
        const member = node.plan.interfaces.find(({ name }) => name === peer.iface.name);
        const next = member?.segment.members.find((other) =>
          world.node(other.node.name).kernel?.owns(peer.address),
        );
        if (member) markWay(segments, member.segment.name, [node.name, next?.node.name], { group });
      }
    }
    return { nodes, segments };
  },
};
