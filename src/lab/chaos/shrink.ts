// Runs a script on one seed and, if it fails, finds a short script that fails the same way.
import type { StepResult } from '../../feature/command.ts';
import type { Plan, StepPlan } from '../../feature/plan.ts';
import { LimitError } from '../../sim/simulator.ts';
import { Lab, type LabOptions, loadOptions } from '../lab.ts';
import { onlyLooks } from '../language/grammar.ts';
import { languageOf } from '../language/language.ts';
import { type Invocation, parseStep } from '../language/parse.ts';
import { FAULT_COMMANDS } from './command.ts';
import type { ChaosResult } from './inject.ts';
import { type Fault, timeline } from './schedule.ts';

/** How many runs one failure may take to shrink. */
const MAX_RUNS = 150;

interface SeedFailure {
  readonly error: string;
  readonly script: readonly StepPlan[];
}

interface Trial {
  /** The step that failed first; none when a program failed, or a limit was passed. */
  readonly failure?: { readonly step?: StepPlan; readonly error: string };
  readonly results: ReadonlyMap<StepPlan, StepResult>;
}

async function trial(plan: Plan, steps: readonly StepPlan[], options: LabOptions): Promise<Trial> {
  const lab = new Lab(plan, { ...options, writeFiles: false });
  const results = new Map<StepPlan, StepResult>();
  let failure: Trial['failure'];
  lab.onResult((result, step) => {
    results.set(step, result);
    const where = result.node === null ? result.command : `${result.node}: ${result.command}`;
    if (!result.ok) failure ??= { step, error: `${where}: ${result.error}` };
  });
  lab.onFailure(({ node, message }) => (failure ??= { error: `${node}: ${message}` }));
  try {
    await lab.runScript(steps);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    failure ??= { error: error.message };
  } finally {
    lab.close();
  }
  return { failure, results };
}

/** The items that are left once every run of them that `stillFails` can do without is gone. */
async function minimise<Item>(
  items: readonly Item[],
  stillFails: (kept: readonly Item[]) => Promise<boolean>,
): Promise<readonly Item[]> {
  let kept = items;
  for (let size = kept.length; size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let start = 0; start < kept.length;) {
      const fewer = kept.toSpliced(start, size);
      if (await stillFails(fewer)) kept = fewer;
      else start += size;
    }
  }
  return kept;
}

/** A chaos step, as plain steps that inject only some of its faults. */
function spelledOut(step: StepPlan, { length, faults }: ChaosResult, kept: readonly Fault[]): StepPlan[] {
  const steps = timeline(faults.filter((fault) => kept.includes(fault))).map(
    ({ at, line }) => `after ${at}ms ${line} &`,
  );
  return [...steps, `wait ${length}ms${step.line.trimEnd().endsWith('&') ? ' &' : ''}`].map((line) => ({
    line,
  }));
}

/** Undefined if the seed passes. Every script that it returns has been seen to fail. */
export async function trySeed(
  plan: Plan,
  steps: readonly StepPlan[],
  options: LabOptions,
): Promise<SeedFailure | undefined> {
  const { failure, results } = await trial(plan, steps, options);
  if (!failure) return undefined;
  let best: SeedFailure = { error: failure.error, script: steps };
  let runs = 0;
  const stillFails = async (script: readonly StepPlan[]): Promise<boolean> => {
    const again = runs++ < MAX_RUNS ? (await trial(plan, script, options)).failure : undefined;
    if (!again || again.step !== failure.step) return false;
    best = { error: again.error, script };
    return true;
  };

  const language = languageOf(loadOptions(options).features);
  const commandOf = (step: StepPlan): Invocation['command'] => parseStep(step.line, language).command;
  if (failure.step) await stillFails(steps.slice(0, steps.indexOf(failure.step) + 1));
  await stillFails(
    best.script.filter((step) => step === failure.step || step.within || !onlyLooks(commandOf(step))),
  );

  const { script } = best;
  const chaosOf = (step: StepPlan): ChaosResult | undefined =>
    FAULT_COMMANDS.includes(commandOf(step)) && results.get(step)?.ok
      ? (results.get(step)!.result as ChaosResult)
      : undefined;
  const withFaults = (kept: readonly Fault[]): StepPlan[] =>
    script.flatMap((step) => {
      const chaos = chaosOf(step);
      return chaos ? spelledOut(step, chaos, kept) : step;
    });
  const faults = script.flatMap((step) => chaosOf(step)?.faults ?? []);
  if (faults.length > 0 && (await stillFails(withFaults(faults)))) {
    await minimise(faults, (kept) => stillFails(withFaults(kept)));
  }
  return best;
}
