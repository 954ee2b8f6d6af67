import { nodeCommand, type NodeContext } from '../feature/command.ts';
import type { Feature } from '../feature/feature.ts';
import { type Field, integer, number } from '../feature/fields.ts';
import { MILLISECOND, type Nanos, SECOND } from '../sim/time.ts';
import { formatColumns } from '../text/table.ts';
import { formatAddress } from '../wire/address.ts';
import { type EchoOutcome, Prober } from './echo.ts';
import { ECHO_TIMEOUT, familyWanted, seconds, sourceOption, wordsFor } from './ping.ts';

const DEFAULT_MAX_HOPS = 64;
export const PROBES_PER_HOP = 3;
/** After this many silent hops in a row, nothing beyond is likely to answer. */
const MAX_SILENT_HOPS = 10;

interface TracerouteResult {
  /** Null for a hop that did not answer. */
  hops: (string | null)[];
  reached: boolean;
  /** For each hop: the node that has its address, and the round trip in milliseconds. */
  nodes: (string | null)[];
  rtts: (number | null)[];
  /** The error that ended it. */
  error?: string;
}

/** As on Linux, a pause of more than 10 is in milliseconds. */
export function pauseOf(): Field<Nanos> {
  return number(0, 60_000).transform((written) =>
    Math.round(written * (written > 10 ? MILLISECOND : SECOND)),
  );
}

/** All probes are of one flow, so with equal-cost routes they show one real path, not a mixture. */
async function trace(context: NodeContext): Promise<TracerouteResult> {
  const { args, kernel, scope, world } = context;
  const maxHops = args.read('-m', integer(1, 255)) ?? DEFAULT_MAX_HOPS;
  const probes = args.read('-q', integer(1, 10)) ?? PROBES_PER_HOP;
  const timeout = args.read('-w', seconds()) ?? ECHO_TIMEOUT;
  const pause = args.read('-z', pauseOf()) ?? 0;
  const option = args.has('-s') ? '-s' : '-I';
  const destination = await context.resolve(args.text('TARGET'), familyWanted(context, option));
  const options = sourceOption(context, destination, option);
  const prober = new Prober(kernel, scope);
  const result: TracerouteResult = { hops: [], reached: false, nodes: [], rtts: [] };
  for (let ttl = 1, silent = 0; ttl <= maxHops && silent < MAX_SILENT_HOPS; ttl++) {
    let outcome: EchoOutcome = { kind: 'timeout' };
    for (let probe = 0; probe < probes && outcome.kind === 'timeout'; probe++) {
      if (pause > 0 && ttl + probe > 1) await scope.sleep(pause);
      outcome = await prober.probe(destination, timeout, { ...options, ttl });
    }
    if (outcome.kind === 'unsent') return { ...result, error: outcome.failure };
    const { answer, rtt } = outcome.kind === 'answered' ? outcome : {};
    result.hops.push(answer ? formatAddress(answer.from) : null);
    result.nodes.push((answer && world.ownerOf(answer.from)?.name) ?? null);
    result.rtts.push(rtt === undefined ? null : rtt / MILLISECOND);
    silent = answer ? 0 : silent + 1;
    if (answer && answer.error?.kind !== 'ttl exceeded') {
      return { ...result, reached: !answer.error, error: answer.error && wordsFor(answer.error) };
    }
  }
  return result;
}

function format({ hops, reached, nodes, rtts, error }: TracerouteResult): string {
  const rows = hops.map((hop, index) =>
    hop === null ? [index + 1, '*'] : [index + 1, hop, nodes[index] ?? '', `${rtts[index]?.toFixed(3)} ms`],
  );
  return [formatColumns(rows), reached ? '' : `not reached${error ? `: ${error}` : ''}`]
    .filter(Boolean)
    .join('\n');
}

export const traceroute: Feature = {
  name: 'traceroute',
  commands: [
    nodeCommand({
      usage:
        'traceroute [-n] [-4] [-6] [-m HOPS] [-q PROBES] [-w SECONDS] [-z SECONDS] [-s SOURCE] [-I SOURCE] TARGET',
      summary: 'list the routers on the way, by echo requests with a rising TTL',
      example: 'alice: traceroute bob',
      run: trace,
      format,
    }),
  ],
};
