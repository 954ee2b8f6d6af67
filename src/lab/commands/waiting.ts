import { type Arguments, labCommand, type LabContext, StepError } from '../../feature/command.ts';
import type { Feature } from '../../feature/feature.ts';
import { duration, type Field } from '../../feature/fields.ts';
import type { Scope, Timer } from '../../sim/scope.ts';
import { END_OF_TIME, formatDuration, HOUR, MILLISECOND, type Nanos, SECOND } from '../../sim/time.ts';
import { joinWords } from '../language/words.ts';
import type { LabNode } from '../node.ts';
import { emulationOf, performOrFail } from './own.ts';

const POLL_INTERVAL: Nanos = 100 * MILLISECOND;
const GIVE_UP_AFTER: Nanos = HOUR;
const MOST_NAMED = 5;

type WorkOf = (node: LabNode) => string | undefined;

function stillChanging(nodes: readonly LabNode[], workOf: WorkOf): string {
  const busy = nodes.flatMap((node) => {
    const work = workOf(node);
    return work === undefined ? [] : `${node.name}: ${work}`;
  });
  const more = busy.length > MOST_NAMED ? [`and ${busy.length - MOST_NAMED} more nodes`] : [];
  return [...busy.slice(0, MOST_NAMED), ...more].join('; ');
}

/** Both count from the start of the wait, which goes on after the last change to make sure that it was the last. */
interface Convergence {
  /** How long it waited. */
  readonly seconds: number;
  /** How many seconds into the wait a route last changed on any node. Null if none did. */
  readonly lastChange: number | null;
}

function formatConvergence({ seconds, lastChange }: Convergence): string {
  const waited = `converged after ${formatDuration(seconds * SECOND)}`;
  if (lastChange === null) return `${waited}; no route changed meanwhile`;
  return `${waited}; routes last changed after ${formatDuration(lastChange * SECOND)}`;
}

/** Looks until it finds something. A timer does so, since a promise for each look would cost more than the look. */
function poll<Found>(scope: Scope, look: () => Found | undefined): Promise<Found> {
  return scope.wait((resolve) => {
    const timer: Timer = scope.after('sleep', POLL_INTERVAL, () => {
      const found = look();
      if (found === undefined) timer.restart(POLL_INTERVAL);
      else resolve(found);
    });
  });
}

async function waitConverged({ world, scope }: LabContext): Promise<Convergence> {
  const { sim, steps } = emulationOf(world);
  const nodes = [...emulationOf(world).nodes.values()];
  const start = sim.now;
  const waiters = world.features.filter((feature) => feature.awaited !== undefined);
  let quietSince = start;
  let changedAt: Nanos | undefined;
  const noteChange = (): void => void (changedAt = sim.now);
  const watched = new Set<LabNode['kernel']>();
  let watchedAt = -1;
  const pending: WorkOf = (node) => node.pending(steps.disturbedAt);
  const awaited: WorkOf = (node) =>
    waiters.reduce<string | undefined>(
      (work, feature) => work ?? feature.awaited!(node, world, quietSince),
      undefined,
    );
  let busy: LabNode | undefined;

  function look(): 'converged' | 'given up' | undefined {
    // A node that has restarted has a new table, and only a step can restart one.
    if (watchedAt <= steps.disturbedAt || steps.hasJobs) {
      for (const { kernel } of nodes) {
        if (kernel && !watched.has(kernel)) kernel.routes.changed.on(scope, noteChange);
        watched.add(kernel);
      }
      watchedAt = sim.now;
    }
    // The node that was busy last time mostly still is, which spares asking all the others.
    if (!busy || !pending(busy)) busy = nodes.find(pending);
    if (busy) quietSince = sim.now;
    else if (!nodes.some(awaited)) return 'converged';
    return sim.now - start >= GIVE_UP_AFTER ? 'given up' : undefined;
  }

  if ((look() ?? (await poll(scope, look))) === 'given up')
    throw new StepError(
      `not converged after a virtual hour: ${stillChanging(nodes, busy ? pending : awaited)}`,
    );
  return {
    seconds: (sim.now - start) / SECOND,
    lastChange: changedAt === undefined ? null : (changedAt - start) / SECOND,
  };
}

/** Built once, and only when needed. */
let anyDuration: Field<Nanos> | undefined;

function lengthOfWait(args: Arguments): Nanos {
  const parsed = (anyDuration ??= duration()).safeParse(args.list('DURATION').join(' '));
  if (parsed.success) return parsed.data;
  throw new StepError(
    `${parsed.error.issues[0].message}. You can also write \`wait converged\` or \`wait jobs\`.`,
  );
}

export const waiting: Feature = {
  name: 'time',
  commands: [
    labCommand({
      usage: 'wait DURATION...',
      summary: 'advance virtual time',
      example: 'wait 30s',
      rehearse: lengthOfWait,
      async run({ world, args, scope }) {
        const length = lengthOfWait(args);
        if (world.sim.now + length > END_OF_TIME) throw new StepError('a run lasts at most 100 virtual days');
        await scope.sleep(length);
      },
    }),
    labCommand({
      usage: 'wait converged',
      summary: 'advance until addresses and routes have nothing left to change',
      run: waitConverged,
      format: formatConvergence,
    }),
    labCommand({
      usage: 'after DURATION STEP...',
      summary: 'wait, then run a step; with `&` it schedules one',
      example: 'after 5s link west-east down &',
      rehearse: (args) => args.read('DURATION', duration()),
      async run({ world, args, scope }) {
        await scope.sleep(args.read('DURATION', duration())!);
        return performOrFail(world, joinWords(args.list('STEP')));
      },
    }),
    labCommand({
      usage: 'wait jobs',
      summary: 'advance until the background steps have ended',
      run: ({ world }) => emulationOf(world).steps.jobsEnded(),
    }),
  ],
};
