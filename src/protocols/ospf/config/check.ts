// What `validate` says of a topology's OSPF settings.
import type { Origin } from '../../../feature/config.ts';
import type { Path } from '../../../feature/document.ts';
import { familiesOf, type NodePlan, type Plan, type Report } from '../../../feature/plan.ts';
import type { World } from '../../../feature/world.ts';
import { checkRedistribution } from '../../../routing/redistribute-setting.ts';
import { checkReference } from '../../../routing/policy/compile.ts';
import { UNSPECIFIED } from '../../../wire/address.ts';
import { PASSWORD_LENGTH } from '../../../wire/ospf/v2/authentication.ts';
import { areaKey, BACKBONE } from './area-name.ts';
import { ospfRouterId } from './compile.ts';
import { type Doubt, doubtsOf } from './doubts.ts';
import { MEMBER_OSPF, ROUTER_OSPF, SEGMENT_OSPF } from './settings.ts';
import { plannedSite, type Site, Survey } from './survey.ts';
import { OSPF_TABLES, PROCESS_KEY } from './tables.ts';

/** Most routers have no keys, and need not be compiled to see that. */
function mentionsKeys(node: NodePlan): boolean {
  const areas = [...((ROUTER_OSPF.of(node) || undefined)?.areas?.values() ?? [])];
  const written = [
    ...areas,
    ...areas.flatMap(({ virtualLinks = [] }) => virtualLinks),
    ...node.interfaces.flatMap((member) => [MEMBER_OSPF.of(member), SEGMENT_OSPF.of(member.segment)]),
  ];
  return written.some((settings) => settings && settings.authentication !== undefined);
}

function checkKeys({ node, interfaces }: Site, report: Report): void {
  for (const { name, authentication, passive, network } of interfaces) {
    if (authentication.type === 'none' || passive || network === 'loopback') continue;
    const member = node.interfaces.find((each) => each.name === name);
    const written = member && (MEMBER_OSPF.writtenIn(member) ?? SEGMENT_OSPF.writtenIn(member.segment));
    const path = written ?? ROUTER_OSPF.pathIn(node);
    const where = `\`${node.name}\` on ${member ? `\`${member.segment.name}\`` : 'its virtual link'}`;
    const key = 'keys' in authentication ? authentication.keys.at(0)?.key : authentication.password;
    if (!key) report.error(path, `${authentication.type} authentication needs a \`key\`, for ${where}`);
    else if (authentication.type === 'simple' && key.length > PASSWORD_LENGTH)
      report.error(
        path,
        `a simple password has at most ${PASSWORD_LENGTH} characters, and that of ${where} has more`,
      );
  }
}

export function checkOspfNode(node: NodePlan, plan: Plan, report: Report): void {
  const settings = ROUTER_OSPF.of(node);
  if (!settings) return;
  const at = (...inside: Path): Path => ROUTER_OSPF.pathIn(node, ...inside);
  if (
    ospfRouterId(node) === UNSPECIFIED &&
    plannedSite(node, plan, familiesOf(node)[0])!.interfaces.length > 0
  )
    report.error(
      at(),
      `\`${node.name}\` has no fixed address to take its router ID from. Give it a \`loopback\` or a \`routerId\`.`,
    );
  for (const [id, { type = 'normal', defaultCost, virtualLinks = [] }] of settings.areas ?? []) {
    if (id === BACKBONE && type !== 'normal')
      report.error(at('areas', id, 'type'), `the backbone cannot be ${type}`);
    if (type === 'normal' && defaultCost !== undefined)
      report.error(at('areas', id, 'defaultCost'), 'only a stub area or an NSSA is given a default route');
    if (virtualLinks.length > 0 && (id === BACKBONE || type !== 'normal'))
      report.error(
        at('areas', id, 'virtualLinks'),
        'a virtual link crosses a normal area other than the backbone',
      );
  }
  if (mentionsKeys(node)) checkKeys(plannedSite(node, plan, familiesOf(node)[0])!, report);
  checkRedistribution(settings.redistribute ?? [], node, at('redistribute'), report);
  checkReference(
    'route map',
    (settings.defaultRoute || undefined)?.routeMap,
    node,
    at('defaultRoute', 'routeMap'),
    report,
  );
}

function placeOf(doubt: Doubt): Path {
  if ('site' in doubt)
    return ROUTER_OSPF.pathIn(doubt.site.node, ...(doubt.area === undefined ? [] : ['areas', doubt.area]));
  const members = doubt.ends.map(({ member }) => member);
  const { segment, path } = members[0];
  if (doubt.whole) return SEGMENT_OSPF.writtenIn(segment) ?? segment.path;
  return members.map((member) => MEMBER_OSPF.writtenIn(member)).find(Boolean) ?? path;
}

export function checkOspf(plan: Plan, report: Report): void {
  for (const doubt of doubtsOf((family) => Survey.planned(plan, family)))
    report.warn(placeOf(doubt), doubt.message);
  for (const member of [...plan.nodes.values()].flatMap(({ interfaces }) => interfaces)) {
    if (MEMBER_OSPF.of(member) && !ROUTER_OSPF.of(member.node))
      report.warn(
        MEMBER_OSPF.pathIn(member),
        `\`${member.node.name}\` does not run OSPF, so this has no effect`,
      );
  }
}

function originOf(doubt: Doubt): Origin | undefined {
  const { tables, config } = 'site' in doubt ? doubt.site : doubt.ends[0].site;
  const own = OSPF_TABLES[config.family];
  const closer =
    'site' in doubt
      ? [doubt.area === undefined ? undefined : tables.originOf(own.areas, areaKey(doubt.area))]
      : doubt.ends.map(({ site, member }) => site.tables.originOf(own.interfaces, member.name));
  return closer.find(Boolean) ?? tables.originOf(own.process, PROCESS_KEY);
}

export function doubtOspf(world: World): { origin: Origin | undefined; message: string }[] {
  return doubtsOf((family) => Survey.live(world, family)).map((doubt) => ({
    origin: originOf(doubt),
    message: doubt.message,
  }));
}
