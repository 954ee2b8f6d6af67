// `show mroute`: a router's entries, in one form for both modes.
import { type Nanos, SECOND } from '../../../sim/time.ts';
import { formatColumns, indent } from '../../../text/table.ts';
import { counted } from '../../../text/words.ts';
import { formatAddress, type Ipv4, UNSPECIFIED } from '../../../wire/address.ts';
import type { AssertMetric, AssertState } from '../claims.ts';
import type { Flow } from '../dense/flow.ts';
import { DenseMode } from '../dense/mode.ts';
import type { UpstreamState } from '../dense/upstream.ts';
import type { Link } from '../link.ts';
import type { BranchStatus } from '../mode.ts';
import type { PimRouter } from '../router.ts';
import type { SparseMode } from '../sparse/mode.ts';
import type { RegisterState } from '../sparse/register.ts';
import type { SharedTree } from '../sparse/shared-tree.ts';
import { SourceTree } from '../sparse/source-tree.ts';

interface MulticastRoute {
  /** `*` for the shared tree. */
  source: string;
  group: string;
  /** Null at the RP, and when there is no way back to the root. */
  incoming: string | null;
  /** Null also when the source is on the incoming link. */
  rpfNeighbor: string | null;
  upstream: UpstreamState | 'Joined' | 'NotJoined';
  outgoing: string[];
  packets: number;
  /** In dense mode every interface but the incoming one; in sparse mode, those with state. */
  interfaces: { dev: string; state: BranchStatus; assertWinner?: string; pruneExpires?: number }[];
  /** Only sparse mode has this key and those after it. */
  rp?: string | null;
  isRp?: boolean;
  /** The tree that a source's packets come by. */
  tree?: 'shared' | 'source';
  prunedFromShared?: boolean;
  register?: RegisterState;
}

export function inSeconds(time: Nanos): number | undefined {
  return time === Infinity ? undefined : Math.round(time / SECOND);
}

function addressOrNull(address: Ipv4 = UNSPECIFIED): string | null {
  return address === UNSPECIFIED ? null : formatAddress(address);
}

function winnerOf(link: Link, election?: { state: AssertState; winner?: AssertMetric }): string | undefined {
  return addressOrNull(election?.state === 'Winner' ? link.address : election?.winner?.address) ?? undefined;
}

function denseRoute(flow: Flow): MulticastRoute {
  const { path, upstream } = flow;
  const branches = [...flow.branches].filter(([link]) => path && link !== path.link);
  return {
    source: formatAddress(flow.source),
    group: formatAddress(flow.group),
    incoming: path?.link.name ?? null,
    rpfNeighbor: addressOrNull(upstream.neighbor),
    upstream: upstream.state,
    outgoing: flow.outgoing.map(({ name }) => name),
    packets: flow.packets,
    interfaces: branches.map(([link, { downstream, election }]) => {
      const state = flow.statusOf(link);
      const pruneExpires = state === 'pruned' ? inSeconds(downstream.expiry.remaining) : undefined;
      return { dev: link.name, state, assertWinner: winnerOf(link, election), pruneExpires };
    }),
  };
}

function sparseRoute(mode: SparseMode, entry: SharedTree | SourceTree): MulticastRoute {
  const shared = entry instanceof SourceTree ? entry.shared : entry;
  const used = entry instanceof SourceTree && entry.usesOwnTree ? entry : shared;
  const branches = mode.forwardingOf(entry.source, entry.group)?.branches ?? [];
  return {
    source: addressOrNull(entry.source) ?? '*',
    group: formatAddress(entry.group),
    incoming: used.path?.link.name ?? null,
    rpfNeighbor: addressOrNull(used.target?.neighbor ?? used.path?.neighbor),
    upstream: entry.upstream.state,
    outgoing: branches.filter(([, state]) => state === 'forwarding').map(([{ name }]) => name),
    packets: entry.packets,
    interfaces: branches.map(([link, state]) => ({
      dev: link.name,
      state,
      assertWinner: winnerOf(link, entry.branches.get(link)?.election),
    })),
    rp: addressOrNull(shared.rp),
    isRp: shared.isRp,
    ...(entry instanceof SourceTree && {
      tree: used === shared ? 'shared' : 'source',
      prunedFromShared: entry.rpt.state === 'Pruned',
      register: entry.registrar.state,
    }),
  };
}

function inOrder<Item extends { group: Ipv4; source: Ipv4 }>(items: Item[], group?: Ipv4): Item[] {
  return items
    .filter((item) => item.group === (group ?? item.group))
    .sort((a, b) => a.group - b.group || a.source - b.source);
}

/** A shared tree that nothing has asked for is left out. */
export function entriesOf(mode: SparseMode, group?: Ipv4): (SharedTree | SourceTree)[] {
  const all = [...mode.groups.values()].flatMap(({ entries }) => entries);
  return inOrder(
    all.filter((entry) => !entry.isShared || !entry.isIdle),
    group,
  );
}

export function routesOf({ mode }: PimRouter, group?: Ipv4): MulticastRoute[] {
  if (mode instanceof DenseMode) return inOrder(mode.flows.all(), group).map(denseRoute);
  return entriesOf(mode, group).map((entry) => sparseRoute(mode, entry));
}

const REGISTERING = {
  NoInfo: '',
  Join: ', registering',
  JoinPending: ', probing the RP',
  Prune: ', registered',
};

function headingOf({ source, group, packets, rp, tree, prunedFromShared, register }: MulticastRoute): string {
  const heading = `(${source}, ${group}), ${counted(packets, 'packet')}`;
  if (rp === undefined) return heading;
  if (!tree) return `${heading}, ${rp === null ? 'no RP' : `RP ${rp}`}`;
  const pruned = prunedFromShared ? ', pruned from the shared tree' : '';
  return `${heading}, by the ${tree === 'source' ? "source's" : 'shared'} tree${pruned}${REGISTERING[register!]}`;
}

export function formatRoute(route: MulticastRoute): string {
  const { source, incoming, rpfNeighbor, upstream, interfaces, isRp, tree } = route;
  const isShared = source === '*' || tree === 'shared';
  if (incoming === null && !(isShared && isRp))
    return `${headingOf(route)}\n  no way ${isShared ? 'to an RP' : 'back to the source'}`;
  const rows = interfaces.map(({ dev, state, assertWinner, pruneExpires }) => {
    const expiry = pruneExpires === undefined ? '' : ` for ${pruneExpires}s`;
    return ['out', dev, `${state}${expiry}${assertWinner ? `; the assert winner is ${assertWinner}` : ''}`];
  });
  const from = rpfNeighbor === null ? 'from the source itself' : `from ${rpfNeighbor}, ${upstream}`;
  const first = incoming === null ? ['in', 'register', 'this router is the RP'] : ['in', incoming, from];
  return `${headingOf(route)}\n${indent(formatColumns([first, ...rows]))}`;
}
