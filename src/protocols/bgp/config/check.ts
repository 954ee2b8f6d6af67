// The errors and likely mistakes in a topology's BGP settings that a schema cannot see.
import type { Path } from '../../../feature/document.ts';
import { fixedAddressesOf } from '../../../feature/peers.ts';
import { LOOPBACK } from '../../../feature/tables/devices.ts';
import { memberNamed, type NodePlan, type Plan, type Report, routerIdOf } from '../../../feature/plan.ts';
import { checkReference, checkRules } from '../../../routing/policy/compile.ts';
import { ROUTE_MAPS_SETTING, type Rule } from '../../../routing/policy/settings.ts';
import { formatDuration, SECOND } from '../../../sim/time.ts';
import { noSuch } from '../../../text/words.ts';
import { type Address, formatAddress, parseIp } from '../../../wire/address.ts';
import { ruleMapName } from './compile.ts';
import { asnSeenBy, endpointsBetween } from './endpoints.ts';
import { BGP_SETTING, inherited, type NeighborSettings, type WrittenTimers } from './settings.ts';
import type { Relation } from './tables.ts';

const COUNTERPART: Record<Relation, Relation> = { customer: 'provider', peer: 'peer', provider: 'customer' };

function addressesOf(node: NodePlan): Address[] {
  const ipv6 = [...node.ipv6Loopbacks, ...node.interfaces.flatMap((member) => member.ipv6)];
  return [...fixedAddressesOf(node), ...ipv6.map(({ address }) => address)];
}

function checkTimers({ hold, keepalive }: WrittenTimers, path: Path, report: Report): void {
  if (hold === undefined) {
    if (keepalive !== undefined && keepalive % SECOND !== 0) {
      report.error([...path, 'keepalive'], 'without `hold`, the keepalive time must be whole seconds');
    }
  } else if (hold % SECOND !== 0 || (hold > 0 && hold < 3 * SECOND)) {
    report.error([...path, 'hold'], 'the hold time must be whole seconds: 3s or more, or 0 for none');
  } else if (keepalive !== undefined && hold > 0 && keepalive > hold / 3) {
    report.warn(
      [...path, 'keepalive'],
      `a keepalive of ${formatDuration(keepalive)} is more than a third of the hold time, so ${formatDuration(hold / 3)} is used`,
    );
  }
}

/** What is amiss with one of a neighbour's rules. */
function ruleMistake(
  rules: readonly Rule[],
  index: number,
  exporting: boolean,
  external: boolean,
): string | undefined {
  const { set, action } = rules[index];
  const catchAll = rules.findIndex(
    ({ match, continue: goesOn }) =>
      !goesOn && Object.values(match ?? {}).every((value) => value === undefined),
  );
  if (catchAll !== -1 && catchAll < index) {
    return `this rule is never reached: rule ${catchAll + 1} matches every route, and the first match wins`;
  }
  if (set && action === 'reject') return '`set` has no effect in a rule that rejects';
  if (exporting && external && set?.localPref !== undefined) {
    return 'local preference is not sent to another AS. Set it on import';
  }
  if (set?.prepend && !(exporting && external)) {
    return 'this `prepend` makes the other routers of this AS drop the route as a loop. Prepend only on export to another AS';
  }
  return undefined;
}

/** What is amiss between two routers, each with the key that it is under. */
function peeringMistakes(node: NodePlan, other: NodePlan, settings: NeighborSettings): [Path, string][] {
  const ours = BGP_SETTING.of(node)!;
  const theirs = BGP_SETTING.of(other);
  if (!theirs) return [[[], `${other.name} does not run BGP, so this session will not come up`]];
  const { relation, reflectorClient } = settings;
  const remoteAsn = inherited(ours, settings, 'remoteAsn');
  const external = theirs.asn !== ours.asn;
  const back =
    theirs.neighbors.get(node.name) ??
    addressesOf(node)
      .map((address) => theirs.neighbors.get(formatAddress(address)))
      .find(Boolean);
  const claimed = (back && inherited(theirs, back, 'localAsn')) ?? asnSeenBy(node, other);
  const expected = remoteAsn ?? asnSeenBy(node, other);
  const mistakes: [Path, string][] = [];
  if (!back)
    mistakes.push([
      [],
      `${other.name} does not list ${node.name} as a neighbour, so this session will not come up`,
    ]);
  if (typeof expected === 'number' && expected !== claimed) {
    mistakes.push([
      remoteAsn === undefined ? [] : ['remoteAsn'],
      `${other.name} is in AS ${claimed}, not AS ${expected}, so this session will not come up`,
    ]);
  }
  if (back && inherited(ours, settings, 'password') !== inherited(theirs, back, 'password')) {
    mistakes.push([
      [],
      `${node.name} and ${other.name} have different passwords, so this session will not come up`,
    ]);
  }
  if (back && inherited(ours, settings, 'unnumbered') && !inherited(theirs, back, 'unnumbered')) {
    mistakes.push([
      [],
      `only ${node.name} says \`unnumbered\`, so its session with ${other.name} will not come up`,
    ]);
  }
  if (endpointsBetween(node, other, settings).length === 0) {
    mistakes.push([
      [],
      `eBGP needs a shared segment with fixed addresses, and ${node.name} has none with ${other.name}`,
    ]);
  }
  const routerId = external ? undefined : (ours.routerId ?? routerIdOf(node));
  if (routerId !== undefined && routerId === (theirs.routerId ?? routerIdOf(other))) {
    const id = formatAddress(routerId);
    mistakes.push([
      [],
      `${node.name} and ${other.name} both have the router ID ${id}, so this session will not come up`,
    ]);
  }
  if (relation && !external) {
    mistakes.push([['relation'], `\`relation\` is ignored, as ${other.name} is in the same AS`]);
  } else if (relation && back?.relation && back.relation !== COUNTERPART[relation]) {
    mistakes.push([
      ['relation'],
      `${node.name} calls ${other.name} its ${relation}, but ${other.name} calls ${node.name} its ${back.relation}, not its ${COUNTERPART[relation]}`,
    ]);
  }
  if (reflectorClient && external) {
    mistakes.push([['reflectorClient'], `\`reflectorClient\` is ignored, as ${other.name} is in another AS`]);
  }
  return mistakes;
}

function checkNeighbor(node: NodePlan, other: NodePlan, settings: NeighborSettings, report: Report): void {
  const at = (...inside: Path): Path => BGP_SETTING.pathIn(node, 'neighbors', other.name, ...inside);
  for (const [key, message] of peeringMistakes(node, other, settings)) report.warn(at(...key), message);
  const external = BGP_SETTING.of(other)?.asn !== BGP_SETTING.of(node)!.asn;
  for (const list of ['import', 'export'] as const) {
    for (const index of settings[list].keys()) {
      const message = ruleMistake(settings[list], index, list === 'export', external);
      if (message) report.warn(at(list, index), message);
    }
  }
}

/** The likely mistakes between routers that name each other. */
export function checkPeerings(plan: Plan, report: Report): void {
  for (const node of plan.nodes.values()) {
    for (const [name, neighbor] of BGP_SETTING.of(node)?.neighbors ?? []) {
      const other = plan.nodes.get(name);
      if (other && other !== node) checkNeighbor(node, other, neighbor, report);
    }
  }
}

/** Of a neighbour or a peer group. */
function checkOptions(
  node: NodePlan,
  name: string,
  settings: NeighborSettings,
  path: Path,
  report: Report,
): void {
  const { updateSource: source, defaultOriginate } = settings;
  checkTimers(settings, path, report);
  for (const [list, way] of [
    ['import', 'In'],
    ['export', 'Out'],
  ] as const) {
    checkReference('prefix list', settings[`prefixList${way}`], node, [...path, `prefixList${way}`], report);
    checkReference('route map', settings[`routeMap${way}`], node, [...path, `routeMap${way}`], report);
    if (settings[list].length === 0) continue;
    checkRules(settings[list], node, [...path, list], report);
    const made = ruleMapName(list, name);
    if (settings[`routeMap${way}`])
      report.error([...path, list], `write \`${list}\` or \`routeMap${way}\`, not both`);
    else if (ROUTE_MAPS_SETTING.of(node)?.has(made))
      report.error(
        [...path, list],
        `these rules become a route map called ${made}, but \`routeMaps\` already has one of that name. Rename that one`,
      );
  }
  if (defaultOriginate)
    checkReference(
      'route map',
      defaultOriginate.routeMap,
      node,
      [...path, 'defaultOriginate', 'routeMap'],
      report,
    );
  if (source === undefined || source === LOOPBACK || memberNamed(node, source)) return;
  const address = parseIp(source);
  if (address === undefined || !addressesOf(node).includes(address))
    report.error([...path, 'updateSource'], `${node.name} has no interface or address \`${source}\``);
}

export function checkBgp(node: NodePlan, plan: Plan, report: Report): void {
  const bgp = BGP_SETTING.of(node);
  if (!bgp) return;
  const at = (...inside: Path): Path => BGP_SETTING.pathIn(node, ...inside);
  checkTimers(bgp, at(), report);
  for (const key of ['networks', 'aggregates', 'redistribute'] as const) {
    for (const [index, { routeMap }] of bgp[key].entries())
      if (routeMap) checkReference('route map', routeMap, node, at(key, index, 'routeMap'), report);
  }
  for (const [name, group] of bgp.groups ?? []) {
    const path = at('groups', name);
    if (bgp.neighbors.has(name)) report.error(path, `a group and a neighbour are both called ${name}`);
    if (group.group) report.error([...path, 'group'], 'a group cannot be in another');
    checkOptions(node, name, group, path, report);
  }
  for (const [name, neighbor] of bgp.neighbors) {
    const path = at('neighbors', name);
    const { group } = neighbor;
    const address = plan.nodes.has(name) ? undefined : parseIp(name);
    if (name === node.name || (address !== undefined && addressesOf(node).includes(address)))
      report.error(path, `${node.name} cannot be its own neighbour`);
    if (group !== undefined && !bgp.groups?.has(group))
      report.error([...path, 'group'], noSuch('group', group, bgp.groups?.keys() ?? []));
    else if (address !== undefined && inherited(bgp, neighbor, 'remoteAsn') === undefined)
      report.error(path, 'a neighbour that is given by its address needs a `remoteAsn`');
    if (address !== undefined && inherited(bgp, neighbor, 'unnumbered'))
      report.error(path, 'an unnumbered neighbour is given by its name, and not by an address');
    checkOptions(node, name, neighbor, path, report);
  }
}
