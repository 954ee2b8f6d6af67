import type { Mapping } from '../feature/document.ts';
import type { Feature } from '../feature/feature.ts';
import type { Plan, StepPlan } from '../feature/plan.ts';

export interface LoadOptions {
  readonly features: readonly Feature[];
  /** What is wrong with a step of the script, if anything. */
  readonly checkStep?: (step: StepPlan, nodes: ReadonlySet<string>) => string | undefined;
  /** A folder that the files which the topology names may not leave. */
  readonly root?: string;
}

/** Reads a topology file, or a bundled topology by its name. Throws an InputError that has every problem. */
export declare function loadPlan(fileOrName: string, options: LoadOptions): Plan;

/** The same from text. `file` names it in messages, and other files are found from its folder. */
export declare function parsePlan(text: string, file: string, options: LoadOptions): Plan;

/** The plan of a changed document. Its problems have no line, since the document is in no file. */
export declare function replan(plan: Plan, document: Mapping, options: LoadOptions): Plan;
