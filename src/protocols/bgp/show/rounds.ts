// `wait rounds`: the exchange of distance vectors, one round at a time.
import { labCommand, type LabContext, StepError } from '../../../feature/command.ts';
import { integer, prefix as prefixField } from '../../../feature/fields.ts';
import type { World } from '../../../feature/world.ts';
import { addTo } from '../../../sim/group-by.ts';
import { formatDuration, HOUR, type Nanos, SECOND } from '../../../sim/time.ts';
import { formatColumns, indent } from '../../../text/table.ts';
import { formatPrefix, type Prefix } from '../../../wire/address.ts';
import { untilNextRound } from '../updates/advertiser.ts';
import { BEST_CHANGED, ROUTE_HEARD } from '../events.ts';

const MAX_ROUNDS = 100;
/** More than anyone would read, and few enough to keep. */
const MAX_ENTRIES = 100_000;

/** An entry of a vector, as a router heard it, or as it now has it. No distance: unreachable. */
interface VectorEntry {
  readonly router: string;
  readonly prefix: string;
  readonly distance: number | null;
  readonly via: string | undefined;
}

interface Round {
  readonly round: number;
  /** In virtual seconds. */
  readonly time: number;
  readonly heard: readonly VectorEntry[];
  readonly changed: readonly VectorEntry[];
}

/** Any protocol counts: an iBGP session may be waiting for OSPF. */
function anythingPending(world: World, since: Nanos): boolean {
  const protocols = world.features.flatMap((feature) => feature.protocols ?? []);
  return [...world.nodes.values()].some((node) =>
    protocols.some((protocol) => node.daemon(protocol)?.pending?.(since) !== undefined),
  );
}

async function watchRounds({ world, args, scope }: LabContext): Promise<Round[]> {
  const { sim } = world;
  const count = args.read('COUNT', integer(1, MAX_ROUNDS)) ?? MAX_ROUNDS;
  const only = args.read('--prefix', prefixField());
  const start = sim.now;
  const rounds: Round[] = [];
  const heard: VectorEntry[] = [];
  /** A route may change several times in a round; the last counts. */
  const changed = new Map<string, VectorEntry>();
  let entries = 0;
  const watches = (prefix: Prefix): boolean => (only ?? prefix) === prefix && ++entries <= MAX_ENTRIES;
  sim.trace.on(scope, ROUTE_HEARD, ({ place: router, data: { prefix, from, asPath } }) => {
    if (!watches(prefix)) return;
    heard.push({ router, prefix: formatPrefix(prefix), distance: asPath?.length ?? null, via: from });
  });
  sim.trace.on(scope, BEST_CHANGED, ({ place: router, data: { prefix, from, asPath } }) => {
    if (!watches(prefix)) return;
    const entry = { router, prefix: formatPrefix(prefix), distance: asPath?.length ?? null, via: from };
    changed.set(`${router} ${prefix}`, entry);
  });
  const order = new Map([...world.nodes.keys()].map((name, index) => [name, index]));
  const byRouter = (a: VectorEntry, b: VectorEntry): number => order.get(a.router)! - order.get(b.router)!;
  while (rounds.length < count && sim.now - start < HOUR && anythingPending(world, start)) {
    // Wakes just before a beat, when all that was sent on the one before has been heard.
    await scope.sleep(untilNextRound(sim.now + 1));
    if (entries > MAX_ENTRIES) {
      throw new StepError(
        `the routers exchanged more than ${MAX_ENTRIES} entries, which is too many to show. Watch one prefix with --prefix`,
      );
    }
    if (heard.length === 0) continue;
    rounds.push({
      round: rounds.length + 1,
      time: (sim.now + 1) / SECOND,
      heard: heard.splice(0).sort(byRouter),
      changed: [...changed.values()].sort(byRouter),
    });
    changed.clear();
  }
  return rounds;
}

function formatRound({ round, time, heard, changed }: Round): string {
  const vectors = new Map<string, string[]>();
  for (const { router, via, prefix, distance } of heard) {
    const title = `${router} hears from ${via}`;
    addTo(vectors, title, distance === null ? `${prefix} withdrawn` : `${prefix} at ${distance}`);
  }
  const outcomes = changed.map(({ router, prefix, distance, via }) =>
    distance === null
      ? [`${router} has lost`, prefix]
      : [`${router} now has`, `${prefix} at ${distance}${via ? ` via ${via}` : ', its own'}`],
  );
  return `round ${round}, until ${formatDuration(time * SECOND)}\n${indent(formatColumns([...vectors, ...outcomes]))}`;
}

export const WAIT_ROUNDS = labCommand({
  usage: 'wait rounds [COUNT] [--prefix PREFIX]',
  summary:
    'advance through rounds of BGP updates, and show the vectors that were heard and what they changed',
  example: 'wait rounds 3',
  run: watchRounds,
  format: (rounds) => rounds.map(formatRound).join('\n') || 'no BGP updates are left to exchange',
});
