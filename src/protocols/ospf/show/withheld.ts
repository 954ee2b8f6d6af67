// For `why`: what one router keeps out of its LSAs.
import { carrierStep } from '../../../feature/fault-steps.ts';
import { memberNamed } from '../../../feature/plan.ts';
import { cite, originOfExclusion } from '../../../feature/reasoning.ts';
import type { World } from '../../../feature/world.ts';
import { citeVerdict, describeVerdict, type Verdict } from '../../../routing/policy/policy.ts';
import { applyRouteMap } from '../../../routing/policy/route-map.ts';
import { sourceOf, subjectOf } from '../../../routing/redistribute.ts';
import type { Route } from '../../../stack/routes.ts';
import {
  type Address,
  contains,
  familyOf,
  formatPrefix,
  isIpv4,
  type Prefix,
} from '../../../wire/address.ts';
import { MEMBER_OSPF, ROUTER_OSPF, SEGMENT_OSPF } from '../config/settings.ts';
import { OSPF_TABLES, PROCESS_KEY } from '../config/tables.ts';
import { isImported, runsOn } from '../origination/external-lsas.ts';
import { distributionDenial, summaryDenial } from '../origination/filters.ts';
import type { Router } from '../router.ts';
import { rangeOf } from '../routes/routing.ts';

function importDenial(router: Router, prefix: Prefix, route: Route): Verdict | undefined {
  const { policy, routeMap } = router.redistributor.ruleFor(prefix, route) ?? {};
  const mapped = policy && routeMap ? applyRouteMap(policy, routeMap, subjectOf(prefix, route)) : undefined;
  return mapped?.permitted === false ? mapped : distributionDenial(router, prefix, route);
}

function deniedBy(verdict: Verdict, { kernel }: Router, world: World): string {
  return `it is denied by ${describeVerdict(verdict)}${citeVerdict(verdict, world.node(kernel.name).config)}`;
}

/** An entry of `networks` that holds none of the router's addresses was probably meant for the one left out. */
function idleNetwork({ kernel, config }: Router, destination: Address, world: World): string {
  const settings = ROUTER_OSPF.of(world.node(kernel.name).plan);
  const written = typeof settings === 'object' ? (settings.networks?.keys() ?? []) : [];
  const own = kernel.interfaces.flatMap((iface) => [...iface.addresses, ...(iface.ipv6?.globals ?? [])]);
  const idle = [...config.networks.map(({ prefix }) => prefix), ...written].find(
    (prefix) =>
      familyOf(prefix) === familyOf(destination) && !own.some(({ address }) => contains(prefix, address)),
  );
  return idle !== undefined ? `; its OSPF networks have ${formatPrefix(idle)}, where it has no address` : '';
}

/** Why a router that has the destination does not advertise it; undefined if it does. */
export function silence(router: Router, destination: Address, world: World): string | undefined {
  const { kernel } = router;
  const { name, routes } = kernel;
  const link = kernel.interfaces.find((iface) => iface.onLink(destination));
  if (link && !link.up) {
    const subnets = isIpv4(destination)
      ? [link.subnet]
      : link.ipv6!.subnets.filter((each) => contains(each, destination));
    return `${name} does not advertise ${formatPrefix(subnets[0])}: ${link.name} is down${cite(carrierStep(world, name, link.name))}`;
  }
  const prefix = routes.active.matches(destination).at(0);
  if (prefix === undefined || runsOn(router, prefix)) return undefined;
  const route = routes.active.get(prefix)!;
  const [network, source] = [formatPrefix(prefix), sourceOf(route)];
  if (!isImported(router, prefix, route)) {
    const what = link ? `${link.name} (${network}) is outside OSPF` : `${network} is a ${source} route`;
    const { plan, config } = world.node(name);
    const origin =
      originOfExclusion(link && memberNamed(plan, link.name), [MEMBER_OSPF, SEGMENT_OSPF], world) ??
      config.originOf(OSPF_TABLES[familyOf(destination)].process, PROCESS_KEY);
    return `${what} on ${name}, which does not redistribute ${source} routes into OSPF${cite(origin)}${link ? idleNetwork(router, destination, world) : ''}`;
  }
  const denial = importDenial(router, prefix, route);
  if (denial) return `${name} does not redistribute ${network} into OSPF: ${deniedBy(denial, router, world)}`;
  const carried = router.activeAreas.some(({ type }) => type !== 'stub');
  return carried
    ? undefined
    : `${name} redistributes ${network}, but its stub area carries no external routes`;
}

/** Why a border router that has a route to the destination does not pass it on to another area. */
export function hindrances(router: Router, destination: Address, world: World): string[] {
  const { networks } = router.routing;
  const prefix = router.isBorder ? networks.matches(destination).at(0) : undefined;
  if (prefix === undefined) return [];
  const path = networks.get(prefix)!;
  if (path.kind !== 'intra' && path.kind !== 'inter') return [];
  const start = `${router.kernel.name} does not advertise ${formatPrefix(prefix)}`;
  const range = path.kind === 'intra' ? rangeOf(router, prefix, path) : undefined;
  if (range?.hidden)
    return [`${start} outside area ${range.area}: its range ${formatPrefix(range.prefix)} hides it`];
  return router.activeAreas.flatMap((area) => {
    const verdict = area.id === path.area ? undefined : summaryDenial(router, prefix, path.area, area);
    return verdict ? `${start} in area ${area.name}: ${deniedBy(verdict, router, world)}` : [];
  });
}
