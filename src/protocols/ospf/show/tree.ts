import { memberNamed } from '../../../feature/plan.ts';
import type { World } from '../../../feature/world.ts';
import { formatColumns } from '../../../text/table.ts';
import { type Family, type Ipv4, formatAddress, formatPrefix, UNSPECIFIED } from '../../../wire/address.ts';
import type { AreaName } from '../config/area-name.ts';
import { routerOn } from '../daemon.ts';
import type { Vertex } from '../routes/graph.ts';
import { pathsFor } from '../routes/routing.ts';
import type { Router } from '../router.ts';
import { growTrees, type Tree } from '../routes/spf.ts';

interface TreeRow {
  readonly version?: number;
  readonly area: AreaName;
  /** A router's ID, or a transit network's prefix. */
  readonly vertex: string;
  readonly name: string | undefined;
  readonly cost: number;
  /** Several, where paths tie. */
  readonly parents: string[];
  readonly nextHops: { via: string | undefined; dev: string }[];
}

interface Branch {
  readonly row: TreeRow;
  readonly children: Branch[];
}

/** Deeper branches are drawn at this depth, so that a long chain does not make its own lines long. */
const MAX_INDENT = 32;

export function treesOf(router: Router): Tree[] {
  return growTrees(router, pathsFor(router));
}

/** The node behind each router ID. */
export function routerNames(world: World, family: Family): Map<Ipv4, string> {
  const names = new Map<Ipv4, string>();
  for (const node of world.nodes.values()) {
    const id = routerOn(node, family)?.id;
    if (id !== undefined && !names.has(id)) names.set(id, node.name);
  }
  return names;
}

/** The segment of the interface that a node's LSAs know by this ID. */
export function segmentAt(world: World, name: string, family: Family, id: number): string | undefined {
  const node = world.nodes.get(name);
  const device = node?.kernel?.interfaces.find((each) => (family === 4 ? each.has(id) : each.index === id));
  return device && (device.port ?? memberNamed(node!.plan, device.name))?.segment.name;
}

/** A LAN without a prefix goes by its Designated Router's ID and interface ID. */
function labelOf({ isNetwork, id, interfaceId, stubs, prefix = stubs.at(0)?.prefix }: Vertex): string {
  if (!isNetwork) return formatAddress(id);
  return prefix === undefined ? `${formatAddress(id)}[${interfaceId}]` : formatPrefix(prefix);
}

/** Nearest first. */
export function treeRows(router: Router, world: World): TreeRow[] {
  const { family } = router.version;
  const names = routerNames(world, family);
  const nameOf = ({ isNetwork, lsa }: Vertex): string | undefined => {
    const advertiser = names.get(lsa.router);
    if (!isNetwork || advertiser === undefined) return advertiser;
    return segmentAt(world, advertiser, family, lsa.id);
  };
  return treesOf(router).flatMap(({ area, graph: { vertices }, order, parents, costs, hops }) =>
    order.map((index) => ({
      area: area.name,
      vertex: labelOf(vertices[index]),
      name: nameOf(vertices[index]),
      cost: costs[index],
      parents: parents[index].map((parent) => labelOf(vertices[parent])),
      nextHops: hops[index].map(({ via, iface }) => ({
        via: via === UNSPECIFIED ? undefined : formatAddress(via),
        dev: iface.name,
      })),
    })),
  );
}

/** Each vertex is drawn under its first parent. */
function drawArea(rows: readonly TreeRow[]): unknown[][] {
  const byVertex = new Map<string, Branch>();
  for (const row of rows) {
    const branch: Branch = { row, children: [] };
    byVertex.get(row.parents[0])?.children.push(branch);
    byVertex.set(row.vertex, branch);
  }
  const lines: unknown[][] = [];
  const stack = [{ branch: byVertex.get(rows[0].vertex)!, lead: '', margin: '' }];
  while (stack.length > 0) {
    const { branch, lead, margin } = stack.pop()!;
    const { area, vertex, name, cost, parents, nextHops } = branch.row;
    const others = parents.slice(1).map((parent) => byVertex.get(parent)?.row.name ?? parent);
    lines.push([
      area,
      `${lead}${name === undefined ? vertex : `${name} (${vertex})`}`,
      cost,
      others,
      nextHops,
    ]);
    const stem = margin.slice(0, 3 * MAX_INDENT);
    for (const [index, child] of branch.children.toReversed().entries()) {
      stack.push({
        branch: child,
        lead: stem + (index === 0 ? '`- ' : '|- '),
        margin: stem + (index === 0 ? '   ' : '|  '),
      });
    }
  }
  return lines;
}

export function formatTree(rows: readonly TreeRow[]): string {
  const keyOf = ({ version, area }: TreeRow): string => `${version} ${area}`;
  const trees = [...new Set(rows.map(keyOf))].map((key) => rows.filter((row) => keyOf(row) === key));
  const isMarked = rows.some(({ version }) => version !== undefined);
  const lines = trees.flatMap((tree) =>
    drawArea(tree).map((line) => (isMarked ? [tree[0].version, ...line] : line)),
  );
  return formatColumns([
    [...(isMarked ? ['VERSION'] : []), 'AREA', 'TREE', 'COST', 'ALSO UNDER', 'NEXT HOPS'],
    ...lines,
  ]);
}
