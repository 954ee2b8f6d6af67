// `show ip pim`, `show ip mroute` and `show ip igmp groups`, in FRR's layout.
import { NotEmulated } from '../../../feature/utility.ts';
import type { Link } from '../../../protocols/pim/link.ts';
import { PIM } from '../../../protocols/pim/router.ts';
import { findReversePath } from '../../../protocols/pim/rpf.ts';
import { linksOf } from '../../../protocols/pim/show/commands.ts';
import { entriesOf } from '../../../protocols/pim/show/routes.ts';
import type { Entry } from '../../../protocols/pim/sparse/entry.ts';
import { SparseMode } from '../../../protocols/pim/sparse/mode.ts';
import { isSourceSpecific } from '../../../protocols/pim/sparse/ranges.ts';
import type { SharedTree } from '../../../protocols/pim/sparse/shared-tree.ts';
import { SourceTree } from '../../../protocols/pim/sparse/source-tree.ts';
import { PIM_RPS } from '../../../protocols/pim/tables.ts';
import type { Nanos } from '../../../sim/time.ts';
import { formatAddress, formatPrefix, networkOf } from '../../../wire/address.ts';
import { findOption } from '../../../wire/pim/messages.ts';
import { formatUptime, type Row, tableLines } from '../layout.ts';
import { EXEC } from '../modes.ts';
import type { Command, Context } from '../part.ts';

const MROUTE_HEADING = `IP Multicast Routing Table
Flags: S - Sparse, C - Connected, P - Pruned
       R - SGRpt Pruned, F - Register flag, T - SPT-bit set`;
const REGISTER_STATES = { NoInfo: '', Join: ',RegJ', JoinPending: ',RegJP', Prune: ',RegP' };
/** The device by which FRR's packets go into registers, and come out of them. */
const REGISTER_DEVICE = 'pimreg';

function table(heading: string, rows: readonly Row[]): string {
  return `${tableLines([heading.split('|'), ...rows], 2).join('\n')}\n`;
}

function clock(time: Nanos): string {
  return time === Infinity ? '--:--:--' : formatUptime(time);
}

function entries({ node }: Context): (SharedTree | SourceTree)[] {
  const mode = node.daemon(PIM)?.mode;
  if (mode && !(mode instanceof SparseMode))
    throw new NotEmulated("use `show mroute`, since FRR's view of dense mode");
  return mode ? entriesOf(mode) : [];
}

function names({ isShared, source, group }: Entry): string[] {
  return [isShared ? '*' : formatAddress(source), formatAddress(group)];
}

function hasState(entry: Entry, link: Link): boolean {
  return (
    entry.isJoinedOn(link) || entry.hasMembers(link) || entry.branches.get(link)?.rptPrune.state === 'Pruned'
  );
}

function incomingOf(entry: SharedTree | SourceTree): string {
  return entry.path?.link.name ?? (entry.isShared && entry.isRp ? 'lo' : 'Unknown');
}

function showNeighbors({ node, kernel }: Context): string {
  const rows = linksOf(node).flatMap(({ name, neighbors }) =>
    [...neighbors].map(([address, { upSince, liveness, hello }]) => [
      name,
      formatAddress(address),
      clock(kernel.sim.now - upSince),
      clock(liveness.remaining),
      findOption(hello, 'drPriority')?.priority ?? 0,
    ]),
  );
  return table('Interface|Neighbor|Uptime|Holdtime|DR Pri', rows);
}

function showInterfaces(context: Context): string {
  const all = entries(context);
  const rows = linksOf(context.node).map((link) => [
    link.name,
    'up',
    formatAddress(link.address),
    link.neighbors.size,
    link.isDr ? 'local' : formatAddress(link.dr),
    all.filter((entry) => !entry.isShared && entry.isFirstHop && entry.isAlive && entry.path?.link === link)
      .length,
    all.filter((entry) => hasState(entry, link)).length,
  ]);
  return table('Interface|State|Address|PIM Nbrs|PIM DR|FHR|IfChannels', rows);
}

function showRps({ node, kernel, config }: Context): string {
  const router = node.daemon(PIM);
  const rows = [...config.rows(PIM_RPS).values()].map(({ address, groups, list }) => {
    const own = [kernel.loopback, ...kernel.interfaces].find((iface) => iface.has(address));
    const way = own ?? (router && findReversePath(kernel, router.links, address)?.link);
    const isSsm = router && groups !== undefined && isSourceSpecific(router.config, networkOf(groups));
    const range = list ?? formatPrefix(groups!);
    return [
      formatAddress(address),
      range,
      way?.name ?? 'Unknown',
      own ? 'yes' : 'no',
      'Static',
      isSsm ? 'SSM' : 'ASM',
    ];
  });
  return table('RP address|group/prefix-list|OIF|I am RP|Source|Group-Type', rows);
}

function joinRow(entry: Entry, link: Link, now: Nanos): Row {
  const { join, rptPrune } = entry.branches.get(link) ?? {};
  const request = rptPrune?.state === 'Pruned' && !join?.active ? rptPrune : join;
  const state = request?.state ?? 'NoInfo';
  const times =
    request && state !== 'NoInfo'
      ? [now - request.since, request.expiry.remaining, request.prunePending.remaining]
      : [];
  const [uptime, expire, prune] = [0, 1, 2].map((index) => clock(times[index] ?? Infinity));
  const word = { NoInfo: 'NOINFO', Join: 'JOIN', PrunePending: 'PRUNEP', Pruned: 'SGRpt(P)' }[state];
  return [
    link.name,
    formatAddress(link.address),
    ...names(entry),
    word,
    uptime,
    expire.slice(-5),
    prune.slice(-5),
  ];
}

function showJoins(context: Context): string {
  const all = entries(context);
  const rows = linksOf(context.node).flatMap((link) =>
    all.filter((entry) => hasState(entry, link)).map((entry) => joinRow(entry, link, context.kernel.sim.now)),
  );
  return table('Interface|Address|Source|Group|State|Uptime|Expire|Prune', rows);
}

function showUpstream(context: Context): string {
  const { now } = context.kernel.sim;
  const rows = entries(context).map((entry) => {
    const tree = entry instanceof SourceTree ? entry : undefined;
    const state =
      (entry.upstream.state === 'Joined' ? 'J' : 'NotJ') + REGISTER_STATES[tree?.registrar.state ?? 'NoInfo'];
    const times = [
      now - entry.createdAt,
      entry.upstream.joinTimer.remaining,
      tree?.registrar.stopTimer.remaining ?? Infinity,
      tree?.isAlive ? tree.aliveUntil - now : Infinity,
    ];
    const references =
      entry.linksWhere((link) => hasState(entry, link)).length + Number(tree?.isAlive ?? false);
    return [incomingOf(entry), ...names(entry), state, ...times.map(clock), references];
  });
  return table('Iif|Source|Group|State|Uptime|JoinTimer|RSTimer|KATimer|RefCnt', rows);
}

function mrouteRows(entry: SharedTree | SourceTree, now: Nanos): Row[] {
  const tree = entry instanceof SourceTree ? entry : undefined;
  const isOnShared = tree !== undefined && !tree.usesOwnTree;
  const links = isOnShared ? tree.sharedOutgoing : entry.outgoing;
  const protocolOf = (link: Link): string => {
    if (entry.isJoinedOn(link)) return 'PIM';
    return entry.hasMembers(link) ? 'IGMP' : 'STAR';
  };
  const outputs = links.map((link) => [protocolOf(link), link.name]);
  if (tree?.registrar.state === 'Join') outputs.unshift(['PIM', REGISTER_DEVICE]);
  const flags = [
    'S',
    links.some((link) => entry.hasMembers(link)) && 'C',
    isOnShared && tree.rpt.state === 'Pruned' && 'R',
    outputs.length === 0 && 'P',
    tree?.isFirstHop && tree.isAlive && 'F',
    tree?.sptBit && 'T',
  ];
  const input =
    isOnShared && tree.shared.isRp ? REGISTER_DEVICE : incomingOf(isOnShared ? tree.shared : entry);
  const first = [...names(entry), flags.filter(Boolean).join('')];
  if (outputs.length === 0) return [[...first, 'none', input, 'none', 0, clock(Infinity)]];
  return outputs.map(([protocol, output], index) => [
    ...(index === 0 ? first : ['', '', '']),
    protocol,
    index === 0 ? input : '',
    output,
    1,
    clock(now - entry.createdAt),
  ]);
}

function showMroute(context: Context): string {
  const rows = entries(context).flatMap((entry) => mrouteRows(entry, context.kernel.sim.now));
  return `${MROUTE_HEADING}\n${table('Source|Group|Flags|Proto|Input|Output|TTL|Uptime', rows)}`;
}

function showGroups({ node, kernel }: Context): string {
  const lines = linksOf(node).flatMap(({ name, members, igmp }) =>
    [...members.values()].map(({ group, filter, anySource, sources, version, createdAt }) => {
      const isV3 = igmp!.version === 3 && version === 3;
      return [
        name.padEnd(16),
        formatAddress(group).padEnd(15),
        isV3 ? filter.mode.slice(0, 4).toUpperCase() : '----',
        clock(anySource.expiry.remaining),
        String(sources.size + Number(anySource.expiry.running)).padStart(4),
        isV3 ? 3 : 2,
        clock(kernel.sim.now - createdAt),
      ].join(' ');
    }),
  );
  const heading = 'Interface        Group           Mode Timer    Srcs V Uptime  ';
  return [`Total IGMP groups: ${lines.length}`, 'Watermark warn limit(Not Set): 0', heading, ...lines].join(
    '\n',
  );
}

export function showCommands(): Command[] {
  const show = (words: string, help: string, view: (context: Context) => string): Command => ({
    mode: EXEC,
    usage: `show ip ${words}`,
    help,
    run: (_, context) => view(context),
  });
  return [
    show('pim neighbor', 'PIM neighbor information', showNeighbors),
    show('pim interface', 'PIM interface information', showInterfaces),
    show('pim rp-info', 'PIM RP information', showRps),
    show('pim join', 'PIM interface join information', showJoins),
    show('pim upstream', 'PIM upstream information', showUpstream),
    show('mroute', 'IP multicast routing table', showMroute),
    show('igmp groups', 'IGMP groups information', showGroups),
  ];
}
