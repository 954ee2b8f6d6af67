// `show ip ospf route` and `show ip ospf border-routers`.
import type { LiveNode } from '../../../feature/world.ts';
import { routerOn } from '../../../protocols/ospf/daemon.ts';
import { isForKernel, type Router } from '../../../protocols/ospf/router.ts';
import { externalOffers } from '../../../protocols/ospf/routes/external-routes.ts';
import type { Hops, Path } from '../../../protocols/ospf/routes/paths.ts';
import { pathsFor } from '../../../protocols/ospf/routes/routing.ts';
import { treesOf } from '../../../protocols/ospf/show/tree.ts';
import {
  formatAddress,
  formatPrefix,
  type Ipv4,
  familyOf,
  type Prefix,
  UNSPECIFIED,
} from '../../../wire/address.ts';
import { ROUTER_FLAG } from '../../../wire/ospf/lsa-body.ts';
import { textOf } from './layout.ts';

const INDENT = ' '.repeat(27);

function isExternal({ kind }: Path): boolean {
  return kind === 'e1' || kind === 'e2';
}

function hopLines(hops: Hops): string[] {
  return hops.map(({ via, iface }) =>
    via === UNSPECIFIED
      ? `${INDENT}directly attached to ${iface.name}`
      : `${INDENT}via ${formatAddress(via)}, ${iface.name}`,
  );
}

function row(code: string, destination: string, rest: string): string {
  return `${code.padEnd(4)} ${destination.padEnd(21)} ${rest}`;
}

function networkLines({ routing }: Router): string[] {
  const lines = routing.networks.sorted().flatMap(([prefix, path]) => {
    if (isExternal(path)) return [];
    if (path.discard) return row('D IA', formatPrefix(prefix), 'Discard entry');
    const code = path.kind === 'inter' ? 'N IA' : 'N';
    return [
      row(code, formatPrefix(prefix), `[${path.metric}] area: ${formatAddress(path.area)}`),
      ...hopLines(path.nextHops),
    ];
  });
  return ['============ OSPF network routing table ============', ...lines, ''];
}

interface BorderPath extends Pick<Path, 'area' | 'metric' | 'nextHops'> {
  readonly id: Ipv4;
  readonly flags: number;
  readonly inter?: true;
}

/** One for each area that leads to a border or a boundary router. */
function borderPaths(router: Router): BorderPath[] {
  const inside = treesOf(router).flatMap((tree) =>
    [...tree.graph.routers.keys()].flatMap((id) => {
      const reached = tree.router(id);
      if (!reached || !(reached.flags & (ROUTER_FLAG.border | ROUTER_FLAG.external))) return [];
      return { id, flags: reached.flags, area: tree.area.id, metric: reached.cost, nextHops: reached.hops };
    }),
  );
  const beyond = [...router.routing.asbrs].flatMap(([id, path]): BorderPath[] =>
    path.kind === 'inter' ? [{ ...path, id, flags: ROUTER_FLAG.external, inter: true }] : [],
  );
  return [...inside, ...beyond].sort((a, b) => a.id - b.id);
}

function routerLines(router: Router): string[] {
  const lines = borderPaths(router).flatMap(({ id, flags, inter, area, metric, nextHops }, index, all) => {
    const start = all[index - 1]?.id === id ? '' : `R    ${formatAddress(id)}`;
    const roles = `${flags & ROUTER_FLAG.border ? ', ABR' : ''}${flags & ROUTER_FLAG.external ? ', ASBR' : ''}`;
    return [
      `${start.padEnd(24)}${inter ? 'IA' : '  '} [${metric}] area: ${formatAddress(area)}${roles}`,
      ...hopLines(nextHops),
    ];
  });
  return ['============ OSPF router routing table =============', ...lines, ''];
}

function externalLines(router: Router): string[] {
  const { offers } = externalOffers(router, treesOf(router), pathsFor(router), router.routing);
  const lines = router.routing.networks.sorted().flatMap(([prefix, path]) => {
    const offer = isExternal(path) ? offers.best.get(prefix) : undefined;
    if (!offer) return [];
    const costs = path.kind === 'e1' ? path.metric : `${offer.exit.metric}/${path.metric}`;
    const code = `N ${path.kind.toUpperCase()}`;
    return [row(code, formatPrefix(prefix), `[${costs}] tag: ${offer.body.tag}`), ...hopLines(path.nextHops)];
  });
  return ['============ OSPF external routing table ===========', ...lines, ''];
}

export function showRoutes(router: Router): string {
  return textOf([...networkLines(router), ...routerLines(router), ...externalLines(router), '']);
}

export function showBorderRouters(router: Router): string {
  return textOf([...routerLines(router), '']);
}

/** ospfd also hands zebra the router's own networks, which `show ip route` lists beside the connected routes. */
export function attachedRoutes(node: LiveNode, prefix: Prefix): Path[] {
  const path = routerOn(node, familyOf(prefix))?.routing.networks.get(prefix);
  return path && !isForKernel(path) ? [path] : [];
}
