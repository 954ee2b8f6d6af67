// The errors and likely mistakes in a router's `rip` keys.
import { isDeepStrictEqual } from 'node:util';
import type { InterfacePlan, NodePlan, Plan, Report } from '../../../feature/plan.ts';
import { checkReference } from '../../../routing/policy/compile.ts';
import { FILTER_KEYS, isOnLink, isSwitchedOff, neighborAddresses, writtenFor } from './compile.ts';
import { DEFAULT_TIMERS } from './read.ts';
import { ROUTER_RIP } from './settings.ts';

function checkMember(member: InterfacePlan, report: Report): void {
  const { node, segment } = member;
  for (const { key, kind } of FILTER_KEYS) {
    const { value, path = [] } = writtenFor(member, key) ?? {};
    checkReference(kind === 'route-map' ? 'route map' : 'prefix list', value, node, path, report);
  }
  const own = writtenFor(member, 'authentication');
  const stranger = segment.members.find(
    (other) =>
      own &&
      ROUTER_RIP.of(other.node) &&
      !isSwitchedOff(other) &&
      !isDeepStrictEqual(
        { keyId: 1, ...own.value },
        { keyId: 1, ...writtenFor(other, 'authentication')?.value },
      ),
  );
  if (own && stranger)
    report.warn(
      own.path,
      `${node.name} and ${stranger.node.name} differ in RIP's authentication on ${segment.name}`,
    );
}

export function checkRip(node: NodePlan, plan: Plan, report: Report): void {
  const settings = ROUTER_RIP.of(node);
  if (!settings) return;
  const { update = DEFAULT_TIMERS.update, timeout = DEFAULT_TIMERS.timeout } = settings;
  if (timeout <= update)
    report.warn(
      ROUTER_RIP.pathIn(node),
      'routes will time out between updates: `timeout` must exceed `update`',
    );
  for (const [index, { routeMap, metric }] of (settings.redistribute ?? []).entries()) {
    const path = ROUTER_RIP.pathIn(node, 'redistribute', index);
    checkReference('route map', routeMap, node, path, report);
    if (metric === 0) report.error(path, "RIP's metrics start at 1");
  }
  for (const [index, neighbor] of (settings.neighbors ?? []).entries()) {
    const addresses = neighborAddresses(node, neighbor, plan);
    if (!addresses.some((address) => node.interfaces.some((member) => isOnLink(member, address))))
      report.warn(
        ROUTER_RIP.pathIn(node, 'neighbors', index),
        `this neighbour is in none of ${node.name}'s subnets`,
      );
  }
  for (const member of node.interfaces) if (!isSwitchedOff(member)) checkMember(member, report);
}
