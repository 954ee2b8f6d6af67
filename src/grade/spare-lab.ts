// Checks that only look at a network can all look at the same one, and the next check can still have it as new.
import { isDeepStrictEqual } from 'node:util';
import type { Plan, StepPlan } from '../feature/plan.ts';
import { codeIn } from '../feature/program-files.ts';
import { emulationOf } from '../lab/commands/own.ts';
import { FEATURES } from '../lab/features.ts';
import type { Lab } from '../lab/lab.ts';
import { onlyLooks } from '../lab/language/grammar.ts';
import { languageOf } from '../lab/language/language.ts';
import { parseStep } from '../lab/language/parse.ts';
import type { Check } from './checks.ts';

/** All that decides what a lab is like once it has been set up. */
export interface Recipe {
  readonly plan: Plan;
  readonly seed: number;
  readonly budget: number;
  readonly setup: readonly StepPlan[];
}

/** A lab that has been through its set-up. */
export interface Prepared {
  readonly lab: Lab;
  /** The set-up's steps, as `-c` would take them. */
  readonly lines: readonly string[];
  /** How many the set-up took. */
  readonly events: number;
}

function isLook({ line, within, startAt }: StepPlan): boolean {
  const parsed = parseStep(line, languageOf(FEATURES));
  return onlyLooks(parsed.command) && !parsed.line.background && !within && startAt === undefined;
}

/** Whether the check leaves its lab as the set-up left it, even if it fails. */
export function isOnlyLooking({ faults, steps, explain }: Check): boolean {
  return faults.length === 0 && [...steps, ...explain].every(isLook);
}

/** Whether a look would change nothing at all. It lets what is due at that instant happen, and may call a student's code. */
export function isAtRest({ world, failures }: Lab): boolean {
  const { sim, steps, plan } = emulationOf(world);
  const isDue = sim.queue.nextTime === sim.now;
  return !isDue && !steps.hasJobs && failures.length === 0 && codeIn(plan.files).length === 0;
}

/** Holds at most one lab, from one check to the next. */
export class SpareLab {
  private kept: { recipe: Recipe; prepared: Prepared } | undefined;

  keep(recipe: Recipe, prepared: Prepared): void {
    this.close();
    this.kept = { recipe, prepared };
  }

  /** The lab, if this recipe would make the very same one. The caller then owns it. */
  take(recipe: Recipe): Prepared | undefined {
    const { kept } = this;
    if (kept?.recipe.plan !== recipe.plan || !isDeepStrictEqual(kept.recipe, recipe)) return undefined;
    this.kept = undefined;
    return kept.prepared;
  }

  close(): void {
    this.kept?.prepared.lab.close();
    this.kept = undefined;
  }
}
