import { StepError } from '../../../feature/command.ts';
import type { Mark, Marks, Overlay } from '../../../feature/feature.ts';
import { markWay } from '../../../feature/marks.ts';
import { memberNamed, type NodePlan } from '../../../feature/plan.ts';
import type { LiveNode, World } from '../../../feature/world.ts';
import type { InterfaceConfig } from '../config/interfaces.ts';
import { Survey } from '../config/survey.ts';
import { routersOn } from '../daemon.ts';
import { OSPF_TABLES } from '../config/tables.ts';
import { leadsTo } from '../routes/graph.ts';
import { routerNames, segmentAt, treesOf } from './tree.ts';

function runsOspf({ config }: LiveNode): boolean {
  return Object.values(OSPF_TABLES).some(({ process }) => config.rows(process).size > 0);
}

function applies(world: World): boolean {
  return [...world.nodes.values()].some(runsOspf);
}

/** `area 1`, or `area 0 or 1` where its routers disagree. */
function segmentAreas(world: World): Map<string, string> {
  const surveys = [Survey.live(world, 4), Survey.live(world, 6)];
  // Reading a configuration is slow, and a router that runs has done it already.
  const interfacesOf = (node: NodePlan): readonly InterfaceConfig[] => {
    const running = routersOn(world.node(node.name));
    if (running.length > 0)
      return running.flatMap(({ interfaces }) => interfaces.map(({ config }) => config));
    return surveys.flatMap((survey) => survey.siteOf(node)?.interfaces ?? []);
  };
  const areas = new Map<string, Set<InterfaceConfig['area']>>();
  for (const node of world.plan.nodes.values()) {
    for (const { name, area } of interfacesOf(node)) {
      const segment = memberNamed(node, name)?.segment.name;
      if (segment !== undefined) areas.set(segment, (areas.get(segment) ?? new Set()).add(area));
    }
  }
  return new Map([...areas].map(([segment, all]) => [segment, `area ${[...all].join(' or ')}`]));
}

function areaMarks(world: World): Marks {
  const nodes = new Map<string, Mark>();
  const segments = new Map<string, Mark>();
  for (const node of world.nodes.values()) {
    const router = routersOn(node).at(0);
    if (!router) continue;
    const roles = [router.isBorder ? 'ABR' : [], router.importsRoutes ? 'ASBR' : []].flat();
    const group = router.isBorder ? 'ABR' : router.activeAreas.map(({ name }) => `area ${name}`).at(0);
    nodes.set(node.name, { label: roles.join(' ') || undefined, group });
  }
  for (const [name, label] of segmentAreas(world)) segments.set(name, { label, group: label });
  return { nodes, segments };
}

/** The areas of the segments, where those that share a number but no router are told apart: `area 0 #2`. */
function distinctAreas(world: World): Map<string, string> {
  const areas = segmentAreas(world);
  const distinct = new Map<string, string>();
  const counts = new Map<string, number>();
  for (const [first, area] of areas) {
    if (distinct.has(first)) continue;
    const nth = (counts.get(area) ?? 0) + 1;
    counts.set(area, nth);
    const joined = new Set([first]);
    for (const name of joined) {
      distinct.set(name, nth === 1 ? area : `${area} #${nth}`);
      const { members } = world.plan.networks.get(name) ?? world.plan.segments.get(name)!;
      for (const { segment } of members.flatMap(({ node }) => node.interfaces))
        if (areas.get(segment.name) === area) joined.add(segment.name);
    }
  }
  return distinct;
}

/** A router is in an area if all its OSPF interfaces are. So the border routers stay in sight. */
function areasOf(world: World): Map<string, string | null> {
  const segments = distinctAreas(world);
  const regions = new Map<string, string | null>();
  for (const { name, kind, interfaces } of world.plan.nodes.values()) {
    if (kind !== 'router') continue;
    const members = runsOspf(world.node(name)) ? interfaces : [];
    const areas = new Set(members.flatMap(({ segment }) => segments.get(segment.name) ?? []));
    regions.set(name, areas.size === 1 ? [...areas][0] : null);
  }
  return regions;
}

/** That of OSPFv2, where both versions run. */
function treeMarks(world: World, root: string): Marks {
  const router = routersOn(world.node(root)).at(0);
  if (!router) throw new StepError(`${root} does not run OSPF`);
  const { family } = router.version;
  const names = routerNames(world, family);
  const nodes = new Map<string, Mark>();
  // Only a segment between routers could have been on the tree.
  const candidates = [...world.plan.segments.values()].filter(
    ({ members }) => members.filter(({ node }) => node.kind === 'router').length > 1,
  );
  const segments = new Map<string, Mark>(candidates.map(({ name }) => [name, { inactive: true }]));
  for (const { area, graph, order, parents, costs } of treesOf(router)) {
    const group = `area ${area.name}`;
    for (const index of order) {
      const vertex = graph.vertices[index];
      const name = vertex.isNetwork ? undefined : names.get(vertex.id);
      if (name !== undefined && !nodes.has(name)) nodes.set(name, { label: `cost ${costs[index]}`, group });
      for (const parent of parents[index].map((each) => graph.vertices[each])) {
        const used = parent.links.filter(
          (link) => leadsTo(link, vertex) && link.metric === parent.edges.get(index),
        );
        for (const link of used) {
          const segment = segmentAt(world, names.get(parent.id) ?? '', family, link.data);
          if (segment === undefined) continue;
          const beyond = vertex.isNetwork ? order.filter((child) => parents[child].includes(index)) : [index];
          const ends = [parent, ...beyond.map((each) => graph.vertices[each])].map(({ id }) => names.get(id));
          markWay(segments, segment, ends, { label: String(link.metric), group });
        }
      }
    }
  }
  return { nodes, segments };
}

export const OVERLAYS: readonly Overlay[] = [
  { name: 'OSPF areas', applies, marks: areaMarks, regions: areasOf },
  { name: 'OSPF tree', applies, marks: treeMarks },
];
