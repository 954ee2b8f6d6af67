// Workers take turns with the lock, and each writes once to a resource that refuses a token below the last it took.
import type { Outcome } from '../../../../check/history.ts';
import { type App, callWithin } from '../../../../feature/app.ts';
import { type Command, labCommand, type LabContext, StepError } from '../../../../feature/command.ts';
import { duration } from '../../../../feature/fields.ts';
import { requireNodes } from '../../../../feature/roles.ts';
import type { LiveNode } from '../../../../feature/world.ts';
import { ignoreHostError } from '../../../../host/index.ts';
import { MILLISECOND, MINUTE, SECOND } from '../../../../sim/time.ts';
import { formatColumns } from '../../../../text/table.ts';
import { LOAD_OPTIONS, type LoadClient, runLoad } from '../../../workload/load.ts';
import { formatLoad, type LoadReport } from '../../../workload/report.ts';

/** How long a worker may take to lock or unlock. */
export const PATIENCE = 30 * SECOND;

interface Fencing {
  /** Grants made while another worker still took itself for the holder, as after its session expired. */
  overlaps: number;
  /** Writes of such stale holders that the resource refused. */
  fenced: number;
  /** Tokens that were not above all those granted before they were asked for, or were granted twice. */
  badTokens: number;
  /** Requests that were neither granted nor failed in time. */
  stuck: number;
}

async function runLocks(worker: App, context: LabContext): Promise<LoadReport & Fencing> {
  const { world, args, scope } = context;
  const nodes = requireNodes(worker, world).map(({ name }) => name);
  const hold = args.read('--hold', duration(0, MINUTE)) ?? 20 * MILLISECOND;
  const counts: Fencing = { overlaps: 0, fenced: 0, badTokens: 0, stuck: 0 };
  const tokens = new Set<number>();
  const busy = new Set<LiveNode>();
  let holders = 0;
  let highestGranted = -Infinity;
  let highestWritten = -Infinity;

  async function useLock(node: LiveNode, token: number): Promise<void> {
    if (holders++ > 0) counts.overlaps++;
    await scope.sleep(hold);
    // A paused holder makes its write when it wakes.
    while (node.kernel && node.machine.paused) await scope.sleep(10 * MILLISECOND);
    if (node.kernel && token < highestWritten) counts.fenced++;
    else if (node.kernel) highestWritten = token;
    holders--;
  }

  async function takeTurn(node: LiveNode): Promise<Outcome> {
    const floor = highestGranted;
    const program = worker.on(node)!;
    const answer = await callWithin(scope, PATIENCE, program.call<number>('lock')).catch(ignoreHostError);
    if (answer === null) counts.stuck++;
    if (!answer) return 'unknown';
    const token = answer.value;
    if (!(token > floor) || tokens.has(token)) counts.badTokens++;
    tokens.add(token);
    if (token > highestGranted) highestGranted = token;
    await useLock(node, token);
    await callWithin(scope, PATIENCE, program.call('unlock')).catch(ignoreHostError);
    return 'ok';
  }

  async function operate({ node }: LoadClient): Promise<Outcome> {
    if (!worker.on(node)) throw new StepError(`${node.name} ${worker.missingOn(node)}`);
    if (busy.has(node))
      throw new StepError('each worker can run only one client of the lock. Ask for fewer with --clients');
    busy.add(node);
    return takeTurn(node).finally(() => busy.delete(node));
  }

  return { ...(await runLoad(context, { nodes, operate })), ...counts };
}

export function lockWorkload(worker: App): Command {
  return labCommand({
    usage: `workload zk-lock [--hold TIME] ${LOAD_OPTIONS}`,
    summary: "have ZooKeeper's workers take turns with the lock, and judge their fencing tokens",
    example: 'workload zk-lock --duration 10s',
    run: (context) => runLocks(worker, context),
    format: (report) =>
      `${formatLoad(report)}\n${formatColumns([
        ['overlaps', report.overlaps],
        ['writes fenced', report.fenced],
        ['bad tokens', report.badTokens],
        ['stuck', report.stuck],
      ])}`,
    shortfall: ({ badTokens }) =>
      badTokens > 0 ? `${badTokens} of the fencing tokens did not rise` : undefined,
  });
}
