// What every family's `workload` shares: clients on nodes, their pace, and the figures.
import { type LabContext, StepError } from '../../feature/command.ts';
import { passedOn } from '../../feature/compare.ts';
import { duration, integer } from '../../feature/fields.ts';
import type { Plan } from '../../feature/plan.ts';
import type { LiveNode } from '../../feature/world.ts';
import type { Outcome } from '../../check/history.ts';
import type { Random } from '../../sim/random.ts';
import { DAY, MICROSECOND, MILLISECOND, type Nanos, SECOND } from '../../sim/time.ts';
import { type LoadReport, Tally } from './report.ts';

/** The end of a workload's `usage`. */
export const LOAD_OPTIONS = '[--on NODES] [--clients N] [--duration TIME] [--ops N] [--think TIME]';

/** For `compare`: the user's own of these options, with 100 operations unless they give a size. */
export function loadOptionsOf(context: LabContext): string {
  const size = context.args.has('--duration') || context.args.has('--ops') ? '' : '--ops 100';
  return `${size} ${passedOn(context, '--on', '--clients', '--duration', '--ops', '--think')}`;
}

/** Where clients run by default: on the hosts that are not servers, or else on the servers. */
export function clientHosts(plan: Plan, servers: readonly string[]): readonly string[] {
  const others = [...plan.nodes.values()].filter(
    ({ name, kind }) => kind === 'host' && !servers.includes(name),
  );
  return others.length > 0 ? others.map(({ name }) => name) : servers;
}

const MAX_OPERATIONS = 10_000_000;
const DEFAULT_DURATION = 10 * SECOND;
const DEFAULT_THINK = 20 * MILLISECOND;
/** After a failure, and while a client's node is down. */
const BACK_OFF = 100 * MILLISECOND;
/** A client that is answered at once, as from a cache, must still let time pass. */
const LEAST_TURN = 100 * MICROSECOND;

/** One of a workload's clients. It does one operation at a time. */
export interface LoadClient {
  /** From 0, across all nodes. */
  readonly index: number;
  readonly node: LiveNode;
  readonly random: Random;
}

interface Load {
  /** Where clients run unless `--on` says: one on each, unless `--clients` says. */
  readonly nodes: readonly string[];
  /** The mean pause between a client's operations, unless `--think` says. */
  readonly think?: Nanos;
  /** Called only while the client's node is up. It must end, also if the node crashes. */
  operate(client: LoadClient): Promise<Outcome>;
}

/** Runs clients until `--duration` has passed or `--ops` have begun, and waits for those under way. */
export async function runLoad({ world, args, scope }: LabContext, load: Load): Promise<LoadReport> {
  const { sim } = world;
  const named = args.optional('--on');
  const nodes = named === undefined ? load.nodes.map((name) => world.node(name)) : world.nodesNamed(named);
  if (!nodes.some((node) => node.kernel)) throw new StepError('every node that the clients run on is down');
  const clients = args.read('--clients', integer(1, 10_000)) ?? nodes.length;
  const think = args.read('--think', duration(0, DAY)) ?? load.think ?? DEFAULT_THINK;
  const wanted = args.read('--ops', integer(1, MAX_OPERATIONS));
  const length = args.read('--duration', duration(MILLISECOND, DAY)) ?? (wanted ? DAY : DEFAULT_DURATION);
  const start = sim.now;
  const tally = new Tally();
  let left = wanted ?? MAX_OPERATIONS;

  async function runClient(client: LoadClient): Promise<void> {
    let pause = 0;
    for (;;) {
      if (think > 0) pause += Math.round(2 * think * client.random.fraction());
      if (pause > 0) await scope.sleep(Math.max(0, Math.min(pause, start + length - sim.now)));
      if (left === 0 || sim.now >= start + length || !scope.open) return;
      pause = BACK_OFF;
      if (!client.node.kernel) continue;
      left--;
      const began = sim.now;
      const outcome = await load.operate(client);
      tally.count(outcome, sim.now - began);
      if (outcome === 'ok') pause = sim.now === began ? LEAST_TURN : 0;
    }
  }

  await Promise.all(
    Array.from({ length: clients }, (_, index) => {
      const node = nodes[index % nodes.length];
      return runClient({ index, node, random: sim.random(`workload/${start}/${node.name}/${index}`) });
    }),
  );
  return tally.report(clients, sim.now - start);
}
