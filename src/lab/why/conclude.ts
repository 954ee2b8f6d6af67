// From what a probe showed to the causes that `why` reports.
import type { Cause, Question } from '../../feature/question.ts';
import { reason, sentenceOf } from '../../feature/reasoning.ts';
import type { World } from '../../feature/world.ts';
import type { Scope } from '../../sim/scope.ts';
import { factsOf, type Problem } from '../../text/problem.ts';
import { refusedLines, warningsOf } from '../warnings.ts';
import { refusedSetting } from './halted.ts';
import type { WhyResult } from './report.ts';

const MOST_WARNINGS = 3;

function namesIn(text: string, world: World): string[] {
  return text.split(/[^\w-]+/).filter((word) => world.nodes.has(word));
}

function subjectsOf(warning: Problem, world: World): string[] {
  const { node } = factsOf(warning);
  return node === undefined ? namesIn(warning.message, world) : [node];
}

/** What `validate` says of these nodes, or of their files. */
function warningsAbout(
  suspects: readonly string[],
  world: World,
  problems: Problem[] = warningsOf(world),
): string[] {
  return problems
    .filter(({ severity }) => severity === 'warning')
    .filter((warning) => subjectsOf(warning, world).some((name) => suspects.includes(name)))
    .slice(0, MOST_WARNINGS)
    .map(({ message, file, line }) => (line === undefined ? message : `${message} (${file}:${line})`))
    .map((text) => `\`validate\` warns: ${text}`);
}

/** Where the reasoning ends in a guess or in nothing, the warnings about the nodes in question may say more. */
export async function conclude(
  start: readonly (Cause | Question)[],
  onTheWay: readonly string[],
  world: World,
  scope: Scope,
): Promise<Pick<WhyResult, 'causes' | 'reasons' | 'cause'>> {
  const { roots, chain } = await reason(start, world, scope);
  const causes = roots.map(sentenceOf);
  const first = roots.find(({ standing }) => standing !== 'remark');
  if (!first) return { causes: [...causes, ...warningsAbout(onTheWay, world)], cause: 'unknown' };
  const named = namesIn(first.text, world);
  // What is missing may have been written, in a line that was refused.
  const refused = refusedSetting(first, named.slice(0, 2), world);
  if (refused) causes[0] += `; ${sentenceOf(refused)}`;
  const warnings = first.standing
    ? warningsAbout(named.slice(0, 1), world)
    : warningsAbout(named, world, refusedLines(world, (refused ?? first).origins));
  return { causes: [...causes, ...warnings], reasons: chain };
}
