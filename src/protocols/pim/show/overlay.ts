import { readWords } from '../../../feature/command.ts';
import type { Mark, Marks, Overlay } from '../../../feature/feature.ts';
import { markWay } from '../../../feature/marks.ts';
import type { World } from '../../../feature/world.ts';
import { addTo } from '../../../sim/group-by.ts';
import { formatAddress, isIpv4 } from '../../../wire/address.ts';
import { isLinkLocalGroup } from '../../../wire/igmp.ts';
import { groupAddress } from '../../igmp/settings.ts';
import { PIM } from '../router.ts';
import { wiresOf } from './segments.ts';
import { sharedTreesOf, type Tree, type TreeBranch, treesNamed } from './tree.ts';

/** A segment that carries a tree's packets, with the node that sends them there and those that want them. */
type Hop = [segment: string, nodes: string[]];

/** A router that has pruned all its branches still hears the LAN, but is not on the way. */
function hopsOf({ segment, state, members, routers }: TreeBranch, sender: string): Hop[] {
  if (state !== 'forwarding') return [];
  const onward = routers.map(({ name, branches }) => branches.flatMap((branch) => hopsOf(branch, name)));
  const passing = routers.filter((_, index) => onward[index].length > 0).map(({ name }) => name);
  return [[segment, [sender, ...members, ...passing]], ...onward.flat()];
}

function segmentMarks(world: World, trees: readonly Tree[], shared: readonly Tree[]): Map<string, Mark> {
  const segments = new Map<string, Mark>();
  const markUnused = (names: readonly string[], label: string, group: string): void => {
    for (const wire of names.flatMap((name) => wiresOf(world, name)))
      segments.set(wire, { label, group, inactive: true });
  };
  for (const { pruned } of trees) markUnused(pruned, 'pruned', 'pruned');
  for (const { forwarding } of shared) markUnused(forwarding, 'shared tree', 'shared');
  for (const [name, nodes] of trees.flatMap(({ root, sender }) => hopsOf(root, sender))) {
    for (const wire of wiresOf(world, name, nodes)) markWay(segments, wire, nodes, { group: 'tree' });
  }
  return segments;
}

/** Each group beyond the link-local ones (RFC 5771), with the nodes that have joined it. */
function joinedGroups(world: World): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const { name, kernel } of world.nodes.values()) {
    const joined = kernel?.interfaces.flatMap((iface) => [...iface.groups.keys()]) ?? [];
    for (const group of joined.filter(isIpv4)) {
      if (!isLinkLocalGroup(group)) addTo(groups, formatAddress(group), name);
    }
  }
  return groups;
}

/** Of the selected node if that is a source, and otherwise of all the group's sources together, over the shared tree. */
function treeMarks(world: World, selected: string, argument: string): Marks {
  const address = readWords(groupAddress(), argument);
  const all = treesNamed(world, address, undefined);
  if (all.length === 0) {
    const members = joinedGroups(world).get(formatAddress(address)) ?? [];
    return {
      nodes: new Map(members.map((name) => [name, { label: 'member', group: 'waiting' }])),
      remark: 'no tree until a source sends to it',
    };
  }
  const own = all.filter(({ sender }) => sender === selected);
  const trees = own.length > 0 ? own : all;
  const shared = sharedTreesOf(world, address);
  const marked = (names: (tree: Tree) => string[], mark: Mark, among = trees): [string, Mark][] =>
    among.flatMap(names).map((name) => [name, mark]);
  return {
    segments: segmentMarks(world, trees, shared),
    nodes: new Map([
      ...marked(({ reached }) => reached, { label: 'member', group: 'tree' }),
      ...marked(({ unreached }) => unreached, { label: 'not reached', group: 'pruned' }),
      ...marked(({ sender }) => [sender], { label: 'source', group: 'source' }),
      ...marked(({ sender }) => [sender], { label: 'RP', group: 'shared' }, shared),
    ]),
  };
}

export const TREE_OVERLAY: Overlay = {
  name: 'multicast tree',
  argument: 'group',
  applies: (world) => [...world.nodes.values()].some((node) => node.daemon(PIM)),
  choices: (world) => [...joinedGroups(world).keys()],
  marks: treeMarks,
};
