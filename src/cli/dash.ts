import { join } from 'node:path';
import type { Command } from 'commander';
import { duration } from '../feature/fields.ts';
import type { Plan } from '../feature/plan.ts';
import { loadOptions } from '../lab/lab.ts';
import { afterStartup } from '../lab/trial-boot.ts';
import type { Recording } from '../lab/session.ts';
import type { Nanos } from '../sim/time.ts';
import { InputError } from '../text/problem.ts';
import { bundledPath, bundledTopologies, describeBundled } from '../topology/bundled.ts';
import { loadPlan, parsePlan } from '../topology/load.ts';
import { listLabs } from './labs.ts';
import { ALLOW_NATIVE, collect, featuresFor, FILE_HELP, readBy, SEED } from './options.ts';
import { stepsOf } from './run.ts';

const LAB_NETWORK = 'network.yaml';

interface DashOptions {
  command?: string[];
  seed?: number;
  at?: Nanos;
  node?: string;
  allowNative?: boolean;
  present?: boolean;
}

/** What the dashboard opens. */
interface Subject {
  loadPlan(): Plan;
  readonly present?: boolean;
  readonly greeting?: string;
}

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
}

/** A lab's starting network, in its default variant. */
async function starterOf(lab: string): Promise<Subject> {
  const { assignmentOf } = await import('../grade/assignment.ts');
  const { findLab } = await import('../grade/catalogue.ts');
  const { readLab } = await import('../grade/source.ts');
  const folder = findLab(lab);
  const text = assignmentOf(readLab(folder)).starter.get(LAB_NETWORK)!;
  return {
    loadPlan: () => parsePlan(text, join(folder, 'starter', LAB_NETWORK), loadOptions()),
    greeting: `\`hoplab init ${lab}\` gives you the task`,
  };
}

async function pick(): Promise<Subject | undefined> {
  const { openPicker } = await import('../ui/open.ts');
  const choice = await openPicker([
    ...bundledTopologies().map((name) => ({
      kind: 'topology' as const,
      name,
      ...describeBundled(name),
    })),
    ...(await listLabs()).map(({ lab, title }) => ({ kind: 'lab' as const, name: lab, summary: title })),
  ]);
  if (choice?.kind === 'lab') return starterOf(choice.name);
  return (
    choice && { loadPlan: () => loadPlan(bundledPath(choice.name), loadOptions()), present: choice.present }
  );
}

async function dash(
  file: string | undefined,
  { command, seed, at, node, present, allowNative }: DashOptions,
): Promise<void> {
  if (!hasTerminal()) {
    const instead = file === undefined ? 'topologies' : `run ${file}`;
    throw new InputError(`the dashboard needs a terminal. Without one, use \`hoplab ${instead}\`.`);
  }
  const subject: Subject | undefined =
    file === undefined ? await pick() : { loadPlan: () => loadPlan(file, loadOptions()) };
  if (!subject) return;
  const load = (): Omit<Recording, 'typed'> => {
    const plan = subject.loadPlan();
    return { plan, seed: seed ?? plan.seed, script: stepsOf(plan, command) };
  };
  const { openDashboard } = await import('../ui/open.ts');
  const first = load();
  const { warnings } = await afterStartup(first.plan);
  const features = await featuresFor({ allowNative });
  const { greeting } = subject;
  await openDashboard({
    load,
    first,
    warnings,
    at,
    node,
    features,
    greeting,
    present: present ?? subject.present,
  });
}

export function addDash(program: Command): void {
  program
    .command('dash')
    .description('watch a topology in the terminal dashboard')
    .argument('[file]', `${FILE_HELP}; without it, you choose from a list`)
    .option('-c, --command <step>', 'a step to play instead of the script; may be repeated', collect)
    .option(...SEED)
    .option('--at <time>', 'open paused at this time of the run, such as 12.5s', readBy(duration))
    .option('--node <name>', 'open with this node selected')
    .option('--present', 'play the script one `say` at a time, with its caption')
    .option(...ALLOW_NATIVE)
    .action(dash);
}
