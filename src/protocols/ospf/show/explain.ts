// For `why`: what keeps OSPF from giving a router a route to a destination.
import { crashStep, downStep } from '../../../feature/fault-steps.ts';
import type { Loss } from '../../../feature/feature.ts';
import type { Config, Origin } from '../../../feature/config.ts';
import { globalAddressOf, inSubnet, isRouter, type SegmentPlan } from '../../../feature/plan.ts';
import {
  asCause,
  type Cause,
  cause,
  foremost,
  guess,
  type Question,
  type QuestionOf,
  remark,
  symptom,
} from '../../../feature/question.ts';
import { originOfRow } from '../../../feature/reasoning.ts';
import { beyondDomain, nearestTo, routesStaticallyBy } from '../../../feature/wiring.ts';
import type { LiveNode, World } from '../../../feature/world.ts';
import { groupBy } from '../../../sim/group-by.ts';
import { subnetOf } from '../../../stack/devices/device.ts';
import { BLACKHOLE } from '../../../stack/events.ts';
import {
  type Address,
  contains,
  type Family,
  familyOf,
  formatAddress,
  formatPrefix,
  type Ipv4,
  lengthOf,
} from '../../../wire/address.ts';
import { PROTOCOL_OSPF } from '../../../wire/ipv4.ts';
import { ROUTER_FLAG } from '../../../wire/ospf/lsa-body.ts';
import { BGP, speakersOf } from '../../bgp/speaker.ts';
import { areaIdOf, BACKBONE } from '../config/area-name.ts';
import { OSPF_TABLES, PROCESS_KEY } from '../config/tables.ts';
import { routerOn } from '../daemon.ts';
import {
  attachmentsOf,
  type End,
  lacksCandidate,
  mismatchBetween,
  obstacleBetween,
  speaks,
  Survey,
  virtualLinkObstacle,
} from '../config/survey.ts';
import type { Router } from '../router.ts';
import { hindrances, silence } from './withheld.ts';
import { routerNames, treesOf } from './tree.ts';

const MOST_CAUSES = 5;
const UNHEARD = "the other's Hellos";
const NAMES = { 4: 'OSPF', 6: 'OSPFv3' };

/** One version of OSPF, in a running lab. */
interface Scene {
  readonly world: World;
  readonly family: Family;
}

function routerAt({ world, family }: Scene, name: string): Router | undefined {
  const node = world.nodes.get(name);
  return node && routerOn(node, family);
}

function stateBetween(scene: Scene, a: End, b: End): string {
  const interfaces = routerAt(scene, a.name)?.interfaces ?? [];
  const neighbors = interfaces.flatMap((iface) => (iface.name === a.member.name ? iface.neighbors : []));
  const state = neighbors.find(({ id }) => id === b.site.routerId)?.state ?? 'Down';
  const throughDr = state === '2-Way' && neighbors.some(({ full }) => full);
  return throughDr ? 'Full' : state;
}

interface Fault {
  readonly text: string;
  /** It is in the two ends' configurations. */
  readonly isWritten?: true;
  /** The step that crashed an end, or took the segment down. */
  readonly step?: Origin;
  /** An end that the other's Hellos do not reach. */
  readonly deaf?: End;
}

/** Why OSPF does not cross a segment from one router to another; undefined if it does. */
function breakBetween(scene: Scene, survey: Survey, segment: SegmentPlan, a: End, b: End): Fault | undefined {
  const { world } = scene;
  const states = [stateBetween(scene, a, b), stateBetween(scene, b, a)];
  if (states.every((state) => state === 'Full') && mismatchBetween(a, b)?.field !== 'network type')
    return undefined;
  const crashed = [a, b].find(({ name }) => !world.node(name).kernel);
  if (crashed) return { text: `${crashed.name} has crashed`, step: crashStep(world, crashed.name) };
  if (world.segments.get(segment.name)?.up === false)
    return { text: `${segment.name} is down`, step: downStep(world, segment.name) };
  const dark = [a, b].find(({ name, member }) => !world.node(name).kernel!.interface(member.name)?.enabled);
  if (dark) return { text: `${dark.member.name} is down on ${dark.name}` };
  const obstacle = obstacleBetween(a, b);
  if (obstacle) return { text: obstacle, isWritten: true };
  if (lacksCandidate(survey.endsOf(segment)))
    return { text: 'every router has priority 0, so none can be the DR' };
  if (states.every((state) => state === 'Down')) return { text: `neither hears ${UNHEARD}`, deaf: b };
  const deaf = [a, b][states.indexOf('Down')];
  if (deaf) return { text: `${deaf.name} does not hear ${UNHEARD}`, deaf };
  return { text: `it is still forming (${states[0]}); try \`wait converged\`` };
}

interface Break {
  readonly far: string;
  readonly cause: Cause;
}

/** Hellos that do not arrive may be lost to a firewall or a switch, as any packet may. */
function waysBetween({ family }: Scene, a: End, b: End): Question[] {
  return [
    [a, b],
    [b, a],
  ].flatMap(([from, to]) => {
    const address = family === 4 ? to.member.address : globalAddressOf(to.member);
    return address === undefined ? [] : { kind: 'reach', node: from.name, address, protocol: PROTOCOL_OSPF };
  });
}

/** Of two ends that agreed in the file, a typed step has made the difference. */
function originsAt({ world, family }: Scene, ends: readonly End[]): Origin[] {
  const { interfaces, process } = OSPF_TABLES[family];
  const origins = ends.flatMap(({ name, member }) => {
    const { config } = world.node(name);
    return originOfRow(config, interfaces, member.name) ?? config.originOf(process, PROCESS_KEY) ?? [];
  });
  const typed = origins.filter((origin) => 'step' in origin);
  return typed.length > 0 ? typed : origins;
}

function noAdjacency(scene: Scene, segment: SegmentPlan, [near, far]: [End, End], fault: Fault): Cause {
  const text = `no ${NAMES[scene.family]} adjacency between ${near.name} and ${far.name} on ${segment.name}: ${fault.text}`;
  // The deaf end is tried first: its own packet would open its firewall for the other's.
  const { deaf, isWritten, step } = fault;
  if (deaf) return symptom(text, ...waysBetween(scene, deaf === near ? far : near, deaf));
  return cause(text, ...(isWritten ? originsAt(scene, [near, far]) : [step]));
}

/** For each of a router's virtual links, the router at its far end, or else why it is down. */
function acrossVirtualLinks(scene: Scene, survey: Survey, name: string): (string | Break)[] {
  const links = routerAt(scene, name)?.interfaces.filter(({ config }) => config.virtual) ?? [];
  return links.map(({ config, neighbors, state }) => {
    const { peer } = config.virtual!;
    const far = routerNames(scene.world, scene.family).get(peer) ?? formatAddress(peer);
    if (neighbors.some(({ full }) => full)) return far;
    const fault =
      virtualLinkObstacle(survey, survey.siteOf(survey.plan.nodes.get(name)!)!, config) ??
      (state === 'Down' ? 'its area has no path between them' : 'it is still forming');
    return { far, cause: symptom(`the virtual link from ${name} to ${far} is down: ${fault}`) };
  });
}

/** The routers that adjacencies join to `starts`, and the breaks met on the way. */
function explore(
  scene: Scene,
  starts: readonly string[],
  area?: number,
): { reached: Set<string>; breaks: Break[] } {
  const reached = new Set(starts);
  const breaks: Break[] = [];
  const { world, family } = scene;
  const survey = Survey.live(world, family);
  for (const name of reached) {
    const virtual = area === BACKBONE ? acrossVirtualLinks(scene, survey, name) : [];
    for (const each of virtual) {
      if (typeof each === 'string') reached.add(each);
      else breaks.push(each);
    }
    for (const { segment } of world.node(name).plan.interfaces) {
      const ends = survey.endsOf(segment);
      const near = ends.find((end) => end.name === name);
      if (!near || (area !== undefined && !near.configs.some((config) => areaIdOf(config.area) === area)))
        continue;
      for (const far of ends.filter((end) => !reached.has(end.name))) {
        const fault = breakBetween(scene, survey, segment, near, far);
        if (fault === undefined) reached.add(far.name);
        else breaks.push({ far: far.name, cause: noAdjacency(scene, segment, [near, far], fault) });
      }
      for (const { node } of segment.members) {
        if (node.kind !== 'router' || node.interfaces.length + Number(node.loopback !== undefined) < 2)
          continue;
        if (!speaks(near) || ends.some((end) => end.name === node.name)) continue;
        if (ends.some((end) => routesStaticallyBy(world.node(node.name), end.name, world))) continue;
        breaks.push({
          far: node.name,
          cause: symptom(
            `${node.name}, a neighbour of ${name} on ${segment.name}, does not run ${NAMES[family]}`,
          ),
        });
      }
    }
  }
  return { reached, breaks: breaks.filter(({ far }) => !reached.has(far)) };
}

/** The routers from which wires lead to `targets` without passing through `avoided`. */
function leadingTo(world: World, targets: readonly string[], avoided: ReadonlySet<string>): Set<string> {
  const found = new Set(targets);
  for (const name of found) {
    for (const { segment } of world.node(name).plan.interfaces) {
      for (const { node } of segment.members)
        if (node.kind === 'router' && !avoided.has(node.name)) found.add(node.name);
    }
  }
  return found;
}

function isAttached(node: LiveNode, destination: Address): boolean {
  if (node.plan.interfaces.some(({ segment }) => inSubnet(segment, destination))) return true;
  const addresses = attachmentsOf(node).flatMap(({ addresses: ipv4, ipv6 }) => [
    ...ipv4,
    ...(ipv6?.addresses ?? []),
  ]);
  return addresses.some((own) => contains(subnetOf<Address>(own), destination));
}

/**
 * A router that has the destination on a segment or its loopback, or has a route to it from outside OSPF.
 * An asker that runs BGP itself does not look to OSPF for BGP's routes.
 */
function isSource(node: LiveNode, destination: Address, asker: LiveNode): boolean {
  const { plan, kernel } = node;
  if (!isRouter(plan)) return false;
  if (isAttached(node, destination)) return true;
  const { active } = kernel?.routes ?? {};
  const spoken = asker.daemon(BGP) ? ['ospf', 'bgp'] : ['ospf'];
  return (
    active
      ?.matches(destination)
      .some((prefix) => lengthOf(prefix) > 0 && !spoken.includes(active.get(prefix)!.protocol)) ?? false
  );
}

/** Those with an end among these routers. */
function deadVirtualLinks(scene: Scene, routers: ReadonlySet<string>): Cause[] {
  const survey = Survey.live(scene.world, scene.family);
  return [...scene.world.nodes.keys()].flatMap((name) =>
    acrossVirtualLinks(scene, survey, name).flatMap((each) =>
      typeof each !== 'string' && (routers.has(name) || routers.has(each.far)) ? each.cause : [],
    ),
  );
}

/** Routes pass between areas only through the backbone (RFC 2328 §3.1). */
function cutOffAreas(scene: Scene, name: string, destination: Address): (string | Cause)[] {
  const router = routerAt(scene, name)!;
  if (router.areas.get(BACKBONE)?.active) return [];
  const backbone = new Set<Ipv4>();
  for (const node of scene.world.nodes.values()) {
    const other = routerOn(node, scene.family);
    if (other?.areas.get(BACKBONE)?.active) backbone.add(other.id);
  }
  // A router outside the backbone passes nothing from one of its areas to another.
  const own = router.interfaces.find((iface) => iface.reaches(destination))?.area;
  const trees = treesOf(router).filter(({ area }) => area === (own ?? area));
  if (trees.some((tree) => [...backbone].some((id) => tree.router(id, ROUTER_FLAG.border)))) return [];
  return trees.flatMap(({ area }) => {
    const { reached, breaks } = explore(scene, [name], area.id);
    const joint = [...reached].find((each) => each !== name && routerAt(scene, each)!.activeAreas.length > 1);
    const remedy = joint ? `; ${joint} joins it to another area, and would need a virtual link` : '';
    return [
      ...deadVirtualLinks(scene, reached),
      `area ${area.name} is cut off from the backbone at ${name}: no router that it reaches there is also in area 0${remedy}`,
      ...breaks.map((each) => each.cause),
    ];
  });
}

/** The breaks in area 0, if the routers that are in it cannot all reach each other through it. */
function splitBackbone(scene: Scene, domain: ReadonlySet<string>): (string | Cause)[] {
  const members = [...domain].filter((name) => routerAt(scene, name)?.areas.get(BACKBONE)?.active);
  const { reached, breaks } = explore(scene, members.slice(0, 1), BACKBONE);
  const stranded = members.find((name) => !reached.has(name));
  if (stranded === undefined) return [];
  return [
    ...deadVirtualLinks(scene, reached),
    `the backbone is split: ${members[0]} and ${stranded} have no path within area 0, and routes between areas take no other`,
    ...breaks.map((each) => each.cause),
  ];
}

/** Two routers with one ID overwrite each other's LSAs, so the routes through either come and go. */
function twins(scene: Scene, domain: ReadonlySet<string>): Cause[] {
  const { process } = OSPF_TABLES[scene.family];
  const running = [...domain].filter((name) => routerAt(scene, name));
  return [...groupBy(running, (name) => routerAt(scene, name)!.id)]
    .filter(([, names]) => names.length > 1)
    .map(([id, names]) =>
      foremost(
        cause(
          `duplicate ${NAMES[scene.family]} router ID: ${names.join(' and ')} each have ${formatAddress(id)}`,
          ...names.map((name) => originOfRow(scene.world.node(name).config, process, PROCESS_KEY)),
        ),
      ),
    );
}

/** Where the destination's own routers speak OSPF, no other's route to it matters. */
function sourcesOf(scene: Scene, { node: place, address }: QuestionOf<'route'>): string[] {
  const { world } = scene;
  const all = [...world.nodes.values()].filter((node) => isSource(node, address, world.node(place)));
  const attached = all.filter((node) => isAttached(node, address) && routerAt(scene, node.name));
  return (attached.length > 0 ? attached : all.filter(({ name }) => name !== place)).map(({ name }) => name);
}

/** Between routers that also run BGP, either protocol could carry a route. */
function besideBgp(
  sentence: string,
  source: LiveNode,
  { node, address, shortest }: QuestionOf<'route'>,
  world: World,
): (string | Cause)[] {
  const speaker = source.daemon(BGP);
  if (!speaker || shortest > 0) return [sentence];
  const isAnnounced = speaker
    .ribOf(address)
    .destinations.matches(address)
    .some((prefix) => lengthOf(prefix) > 0);
  if (!world.node(node).daemon(BGP)) return [isAnnounced ? guess(sentence) : sentence];
  return isAnnounced ? [] : [`${sentence}, and its BGP networks do not cover it`];
}

/** It is, unless the address lies behind a part of the domain that speaks no BGP. */
function isLeftToBgp(
  { node, address }: QuestionOf<'route'>,
  domain: ReadonlySet<string>,
  world: World,
): boolean {
  if (!world.node(node).daemon(BGP)) return false;
  const speakers = speakersOf(world).map(({ kernel }) => kernel.name);
  return nearestTo(address, [...domain, ...speakers], world).some((name) => speakers.includes(name));
}

function causesAt(scene: Scene, question: QuestionOf<'route'>): (string | Cause)[] {
  const { world, family } = scene;
  const { node: place, address: destination } = question;
  const sources = sourcesOf(scene, question);
  const { reached, breaks } = explore(scene, [place]);
  const duplicates = twins(scene, reached);
  const near = sources.filter((name) => reached.has(name));
  const silences = near.map((name) => silence(routerAt(scene, name)!, destination, world));
  const advertisers = near.filter((_, index) => silences[index] === undefined);
  if (advertisers.length === 0) {
    const beyond = leadingTo(
      world,
      sources.filter((name) => !reached.has(name)),
      reached,
    );
    const inTheWay = breaks.filter(({ far }) => beyond.has(far)).map((each) => each.cause);
    const unsaid = near.flatMap((name, index) =>
      besideBgp(silences[index]!, world.node(name), question, world),
    );
    const causes = [...unsaid, ...inTheWay, ...duplicates];
    if (causes.length > 0 || isLeftToBgp(question, reached, world)) return causes;
    const remedy = '`ospf.defaultRoute`, or `default-information originate`, does so';
    const originIn = (config: Config): Origin | undefined =>
      config.originOf(OSPF_TABLES[family].process, PROCESS_KEY);
    return beyondDomain(question, reached, { title: NAMES[family], remedy, originIn }, world);
  }
  if (duplicates.length > 0) return duplicates;
  const structural = [
    ...[place, ...advertisers].flatMap((name) => cutOffAreas(scene, name, destination)),
    ...splitBackbone(scene, reached),
    ...[...reached].flatMap((name) => hindrances(routerAt(scene, name)!, destination, world)),
  ];
  const busy = [...reached].some(
    (name) => routerAt(scene, name)?.origination.pending || routerAt(scene, name)?.calculation.pending,
  );
  return busy ? ['OSPF is still converging; try `wait converged`'] : structural;
}

/** A router without OSPF, beside one that has the route and would tell it. */
function leftOut(scene: Scene, { node: name, address, shortest }: QuestionOf<'route'>): Cause[] {
  const { world, family } = scene;
  const node = world.node(name);
  if (!isRouter(node.plan) || node.plan.interfaces.length < 2 || node.daemon(BGP) || shortest > 0) return [];
  const knowers = node.plan.interfaces
    .flatMap(({ segment }) => segment.members)
    .filter(({ node: other }) => routerAt(scene, other.name)?.kernel.routes.active.lookup(address));
  if (knowers.length === 0) return [];
  const survey = Survey.live(world, family);
  const teller = knowers.find((member) =>
    survey.endsOf(member.segment).some((end) => end.name === member.node.name && speaks(end)),
  );
  if (!teller) return [];
  const offer = `which ${teller.node.name} speaks on ${teller.segment.name}`;
  return [
    symptom(
      `${name} does not run ${NAMES[family]}, ${offer}, and has no default or static route to ${formatAddress(address)}`,
    ),
  ];
}

export function answerOspf(question: Question, world: World): Cause[] {
  if (question.kind !== 'route') return [];
  const scene = { world, family: familyOf(question.address) };
  return routerAt(scene, question.node)
    ? causesAt(scene, question).slice(0, MOST_CAUSES).map(asCause)
    : leftOut(scene, question);
}

export function explainOspf({ drop, destination }: Loss, world: World): Cause[] {
  const router = routerAt({ world, family: familyOf(destination) }, drop.place);
  const range =
    drop.reason === BLACKHOLE && router?.routing.ranges.find(({ prefix }) => prefix === drop.data);
  if (!router || !range) return [];
  return [
    remark(
      `${drop.place} advertises the range ${formatPrefix(range.prefix)}, but area ${router.areas.get(range.area)?.name} has no route to ${formatAddress(destination)}`,
    ),
  ];
}
