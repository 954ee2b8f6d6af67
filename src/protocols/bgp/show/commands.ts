import {
  type Command,
  nodeCommand,
  type NodeContext,
  readWords,
  StepError,
} from '../../../feature/command.ts';
import { anyPrefix } from '../../../feature/fields.ts';
import type { LiveNode } from '../../../feature/world.ts';
import { formatTable, formatValue } from '../../../text/table.ts';
import { noSuch } from '../../../text/words.ts';
import { lengthOf, parseIp, type Prefix } from '../../../wire/address.ts';
import { formatAsPath } from '../../../wire/bgp/as-path.ts';
import type { Session } from '../sessions/session.ts';
import { processOf } from '../config/read.ts';
import { BGP, type Speaker } from '../speaker.ts';
import {
  acceptedPaths,
  advertisedTo,
  comparePaths,
  detailsOf,
  distanceVector,
  receivedFrom,
  type RouteRow,
  summarize,
} from './views.ts';

function unavailable(node: LiveNode): string | undefined {
  return processOf(node.config) ? undefined : 'does not run BGP';
}

function speakerOf({ node }: NodeContext): Speaker {
  return node.daemon(BGP)!;
}

/** All, or by the neighbour's name, or by its address, which tells parallel sessions apart. */
function sessionsAskedFor(context: NodeContext): readonly Session[] {
  const { sessions } = speakerOf(context);
  const word = context.args.optional('NEIGHBOR') ?? '*';
  if (word === '*') return sessions;
  const found = sessions.filter(({ config }) => config.name === word || config.address === parseIp(word));
  if (found.length > 0) return found;
  const names = sessions.map(({ config }) => config.name);
  throw new StepError(noSuch('BGP neighbour', word, names));
}

/** A prefix itself, or for an address the longest known prefix that holds it. */
export function prefixNamed(speakers: readonly Speaker[], word: string): Prefix | undefined {
  const address = parseIp(word);
  if (address === undefined) return readWords(anyPrefix(), word);
  const known = speakers.flatMap((speaker) =>
    speaker
      .ribOf(address)
      .destinations.matches(address)
      .filter((prefix) => speaker.destination(prefix)!.first),
  );
  return known.sort((a, b) => lengthOf(b) - lengthOf(a)).at(0);
}

function formatRoutes(rows: readonly (RouteRow & { lostOn?: string })[]): string {
  const anyCommunity = rows.some(({ communities }) => communities.length > 0);
  return formatTable(
    rows.map((row) => ({
      ...row,
      asPath: formatAsPath(row.asPath, row.confedPath) || undefined,
      confedPath: undefined,
      communities: anyCommunity ? row.communities : undefined,
      // The reason says the same, at more length.
      lostOn: undefined,
    })),
  );
}

function neighborRoutes(which: string, summary: string, rowsOf: (session: Session) => RouteRow[]): Command {
  return nodeCommand({
    usage: `show bgp neighbors NEIGHBOR ${which}`,
    summary,
    example: `r1: show bgp neighbors r2 ${which}`,
    unavailable,
    run: (context) => sessionsAskedFor(context).flatMap(rowsOf),
    format: formatRoutes,
  });
}

export const COMMANDS: readonly Command[] = [
  nodeCommand({
    usage: 'show bgp',
    summary: 'every accepted BGP path, the best of each prefix first',
    unavailable,
    run: (context) => acceptedPaths(speakerOf(context)),
    format: formatRoutes,
  }),
  nodeCommand({
    usage: 'show bgp summary',
    summary: 'each BGP session: its state, its counts, and why it is down',
    unavailable,
    run: (context) => summarize(speakerOf(context), speakerOf(context).sessions),
  }),
  nodeCommand({
    usage: 'show bgp vector',
    summary: "the distance vector: each prefix's next hop, and its distance in ASes",
    unavailable,
    run: (context) => distanceVector(speakerOf(context)),
  }),
  nodeCommand({
    usage: 'show bgp neighbors [NEIGHBOR]',
    summary: 'each BGP session in full, or those with one neighbour',
    example: 'r1: show bgp neighbors r2',
    unavailable,
    run: (context) => sessionsAskedFor(context).map(detailsOf),
    format: (sessions) => sessions.map(formatValue).join('\n\n'),
  }),
  neighborRoutes('received', 'the routes that a neighbour sent, before any policy', receivedFrom),
  neighborRoutes('rejected', 'the routes of a neighbour that were rejected, and why', (session) =>
    receivedFrom(session).filter(({ reason }) => reason),
  ),
  neighborRoutes('advertised', 'the routes that a neighbour was sent', advertisedTo),
  nodeCommand({
    usage: 'show bgp PREFIX',
    summary: 'every path to a prefix or an address, and the rule by which each loser lost',
    example: 'r1: show bgp 192.0.2.0/24',
    unavailable,
    run(context) {
      const speaker = speakerOf(context);
      const prefix = prefixNamed([speaker], context.args.text('PREFIX'));
      const destination = prefix === undefined ? undefined : speaker.destination(prefix);
      return destination ? comparePaths(speaker, destination) : [];
    },
    format: formatRoutes,
  }),
  nodeCommand({
    usage: 'clear bgp [NEIGHBOR] [--soft]',
    summary: 'reset BGP sessions; with --soft, exchange the tables again without a reset',
    example: 'r1: clear bgp r2 --soft',
    unavailable,
    run(context) {
      const sessions = sessionsAskedFor(context);
      for (const session of sessions) {
        if (context.args.has('--soft')) session.refresh('both');
        else session.clear();
      }
      return { cleared: sessions.map(({ config }) => config.name) };
    },
  }),
];
