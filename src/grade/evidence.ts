// What a student is shown of a step that failed.
import type { StepResult } from '../feature/command.ts';
import { valueAt } from '../feature/document.ts';
import type { StepPlan } from '../feature/plan.ts';
import { PROGRAM_LOGGED } from '../host/events.ts';
import type { Lab } from '../lab/lab.ts';
import { splitWords } from '../lab/language/words.ts';
import { lineOf } from '../lab/results.ts';
import { SECOND } from '../sim/time.ts';
import { describeEvent } from '../sim/trace.ts';
import { formatCell, indent } from '../text/table.ts';
import { counted } from '../text/words.ts';
import { type Check, limitWhy } from './checks.ts';

const MOST_LINES = 30;
const MOST_LOGGED = 10;
const LONGEST_LINE = 1000;

/** Text that a submission may have made as long as it likes. */
export function shortened(text: string): string {
  const lines = text.split('\n');
  const kept = lines
    .slice(0, MOST_LINES)
    .map((line) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}...` : line));
  if (lines.length > MOST_LINES) kept.push(`(and ${counted(lines.length - MOST_LINES, 'more line')})`);
  return kept.join('\n');
}

/** The `why` that follows the same way as a probe that went wrong. */
function whyFor({ node, command, result }: StepResult): string[] {
  const words = splitWords(command.replace(/&$/, '')).map(({ text }) => text);
  if (words[0] === 'ping' || words[0] === 'traceroute') {
    const source = words.includes('-I') ? `-I ${words[words.indexOf('-I') + 1]} ` : '';
    return [`${node}: why ${source}${words.at(-1)}`];
  }
  const url = words[0] === 'curl' ? /^(?:http:\/\/)?([^:/]+)(?::(\d+))?/.exec(words.at(-1)!) : null;
  if (url && !valueAt(result, ['status'])) return [`${node}: why --tcp ${url[2] ?? 80} ${url[1]}`];
  const pair = valueAt(result, ['unreachable', 0]) as { from: string; to: string } | undefined;
  return words[0] === 'pingall' && pair ? [`${pair.from}: why ${pair.to}`] : [];
}

/** What a program logged, with an object at its end spelt out as results are. */
function withoutJson(line: string): string {
  const start = line.search(/\[?\{"/);
  if (start < 0) return line;
  try {
    return line.slice(0, start) + formatCell(JSON.parse(line.slice(start)));
  } catch {
    return line;
  }
}

/** The last lines that programs logged before the failure. */
export function programOutput(lab: Lab): string {
  const logged = lab.world.sim.trace.log().filter(({ type }) => type === PROGRAM_LOGGED);
  const lines = logged
    .slice(-MOST_LOGGED)
    .map(
      (event) =>
        `[${(event.time / SECOND).toFixed(3)}s] ${event.place}: ${withoutJson(describeEvent(event))}`,
    );
  return lines.length === 0 ? '' : `> the last lines logged\n${indent(shortened(lines.join('\n')))}`;
}

function transcript(results: readonly StepResult[]): string {
  return results
    .map((result) => [lineOf(result), result.text()])
    .filter(([, text]) => text !== '')
    .map(([step, text]) => `> ${step}\n${indent(shortened(text))}`)
    .join('\n');
}

/** This and `evidenceFor` run more steps, so the run is of no further use. */
export async function explanation(lab: Lab, explain: readonly StepPlan[]): Promise<string> {
  return transcript(await lab.run(...explain));
}

export async function evidenceFor(
  lab: Lab,
  failed: StepResult,
  { explain, why }: Pick<Check, 'explain' | 'why'>,
): Promise<string> {
  const questions = whyFor(failed).map((line) => limitWhy(line, why));
  return transcript([failed, ...(await lab.run(...questions, ...explain))]);
}
