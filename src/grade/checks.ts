// The `stages` of a lab.yaml, or of a file of private checks.
import * as z from 'zod';
import type { Path } from '../feature/document.ts';
import {
  boolean,
  type Field,
  integer,
  listOf,
  number,
  oneOf,
  probability,
  scalar,
  section,
  text,
} from '../feature/fields.ts';
import type { StepPlan } from '../feature/plan.ts';
import { parseNumber } from '../feature/units.ts';
import type { Findings } from '../topology/yaml/findings.ts';
import { readScript } from '../topology/yaml/script.ts';

export const MAIN_TOPOLOGY = 'network.yaml';
const MAX_SEEDS = 10_000;
/** Events in one run. Far above what a lab needs; a flood of packets or timers ends here. */
const DEFAULT_BUDGET = 2_000_000;

/** Where a question's answer is, in the result of its last step. */
export interface AnswerRule {
  readonly where?: unknown;
  readonly take: string;
  readonly tolerance: number;
}

export interface Check {
  readonly id: string;
  readonly title: string;
  readonly stage: string;
  readonly points: number;
  readonly hint?: string;
  readonly needs: readonly string[];
  readonly topology: string;
  /** Undefined for the topology's own seed. */
  readonly seeds?: readonly number[];
  /** Whether each run's seed is itself drawn, as the values of `vary` are. */
  readonly varySeed: boolean;
  readonly setup: readonly StepPlan[];
  /** Alternatives: the check must hold after each one of them. */
  readonly faults: readonly (readonly StepPlan[])[];
  readonly steps: readonly StepPlan[];
  readonly explain: readonly StepPlan[];
  /** How much `why` says in the evidence for a failure. */
  readonly why?: 'cause' | 'symptom';
  readonly maxFrames?: number;
  readonly maxMessages?: number;
  readonly budget: number;
  readonly answer?: AnswerRule;
  readonly private: boolean;
  readonly path: Path;
}

function seeds(): Field<number[]> {
  const count = integer(1, MAX_SEEDS).transform((last) =>
    Array.from({ length: last }, (_, index) => index + 1),
  );
  const list = z.array(integer(0, Number.MAX_SAFE_INTEGER)).min(1, { error: 'expected at least one seed' });
  return z.union([list, count]);
}

/** A bare 1 reads as "give or take 1" or as 1%, but would be 100%, which lets an answer of 0 pass. */
function tolerance(): Field<number> {
  const error =
    'a tolerance is a share of the right answer, so 1 would mean all of it. Write `1%` or `100%`.';
  return z
    .unknown()
    .refine((written) => parseNumber(String(written)) !== 1, { error, abort: true })
    .pipe(probability());
}

/** What the file, a stage and a check may each say. The innermost counts, but `setup` adds up. */
const INHERITED = {
  topology: text().optional(),
  seeds: seeds().optional(),
  varySeed: boolean().optional(),
  setup: z.unknown().optional(),
  budget: integer(1, 1e10).optional(),
  why: oneOf(['cause', 'symptom']).optional(),
};

const CHECK = section({
  ...INHERITED,
  id: scalar('letters, digits and hyphens', (word) => /^[a-z][\w-]*$/i.exec(word)?.[0]),
  title: text(),
  points: number(0, 1000).default(1),
  hint: text().optional(),
  needs: listOf(text()).default([]),
  faults: listOf(z.unknown()).default([]),
  steps: z.unknown().optional(),
  explain: z.unknown().optional(),
  maxFrames: integer(0, 1e10).optional(),
  maxMessages: integer(0, 1e10).optional(),
  answer: section({
    where: z.unknown().optional(),
    take: text().default(''),
    tolerance: tolerance().default(0),
  }).optional(),
});

export const CHECK_KEYS = {
  ...INHERITED,
  vary: z.unknown().optional(),
  stages: listOf(section({ ...INHERITED, name: text(), checks: listOf(CHECK) })),
};

type WrittenChecks = z.output<z.ZodObject<typeof CHECK_KEYS>>;

/** In a script, an unanswered ping is just a result. In a check, a bare `pingall` can only mean that all must answer. */
function withUsualExpect(step: StepPlan): StepPlan {
  return /^pingall\b/.test(step.line) ? { expect: { unreachable: [] }, ...step } : step;
}

export function limitWhy(line: string, why: Check['why']): string {
  return why === 'symptom' ? line.replace(/^(\S+:\s+(?:multicast\s+)?why)\s/, '$1 --symptom ') : line;
}

export function readChecks(
  file: WrittenChecks,
  isPrivate: boolean,
  topology: string,
  findings: Findings,
): Check[] {
  const fileSetup = readScript(file.setup, ['setup'], findings);
  return file.stages.flatMap((stage, stageIndex) => {
    const stageSetup = readScript(stage.setup, ['stages', stageIndex, 'setup'], findings);
    return stage.checks.map((check, index): Check => {
      const path = ['stages', stageIndex, 'checks', index];
      const why = check.why ?? stage.why ?? file.why;
      const stepsAt = (key: 'setup' | 'steps' | 'explain'): StepPlan[] =>
        readScript(check[key], [...path, key], findings).map((step) => ({
          ...step,
          line: limitWhy(step.line, why),
        }));
      return {
        ...check,
        stage: stage.name,
        topology: check.topology ?? stage.topology ?? file.topology ?? topology,
        seeds: check.seeds ?? stage.seeds ?? file.seeds,
        varySeed: check.varySeed ?? stage.varySeed ?? file.varySeed ?? false,
        why,
        budget: check.budget ?? stage.budget ?? file.budget ?? DEFAULT_BUDGET,
        setup: [...fileSetup, ...stageSetup, ...stepsAt('setup')],
        faults: check.faults.map((fault, at) => readScript(fault, [...path, 'faults', at], findings)),
        steps: check.answer ? stepsAt('steps') : stepsAt('steps').map(withUsualExpect),
        explain: stepsAt('explain'),
        private: isPrivate,
        path,
      };
    });
  });
}
