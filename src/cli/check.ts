import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { type Command, Option } from 'commander';
import { checkHistory, type Judgement, LEVEL_NAMES, type LevelName } from '../check/consistency.ts';
import { type History, indexWriters, observedBy, type Value } from '../check/history.ts';
import { type Datatype, WRITE_OF } from '../check/isolation/history.ts';
import { ISOLATION_LEVELS, ISOLATION_NAMES, isolationNamed } from '../check/isolation/levels.ts';
import { type ModelName, MODELS } from '../check/model.ts';
import { DEFAULT_BUDGET } from '../check/verdict.ts';
import { integer, oneOf } from '../feature/fields.ts';
import { startsWith, withFile, writeNewFile } from '../text/files.ts';
import { refusal } from '../text/problem.ts';
import { noSuch } from '../text/words.ts';
import { readBy } from './options.ts';
import { EXIT_BY_VERDICT, print, printJson } from './output.ts';

interface Options {
  readonly model: ModelName | Datatype;
  readonly consistency?: string;
  readonly consistencyModels?: string;
  readonly budget: number;
  readonly initial?: Value;
  readonly html?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

/** A verdict, and the ways to show it. */
interface Report {
  readonly judgement: { readonly verdict: keyof typeof EXIT_BY_VERDICT };
  readonly text: string;
  readonly page: (title: string) => string;
}

/** Whether the counterexample finds a 0 that it does not write. */
function findsUnwrittenZero(counterexample: History): boolean {
  const writersOf = indexWriters(counterexample);
  return counterexample.some(
    (each) =>
      observedBy(each).includes(0) && writersOf(each.key, 0).every(({ invoked }) => invoked > each.invoked),
  );
}

function hintFor(judgement: Judgement, { model, initial }: Options): string | undefined {
  if (judgement.verdict !== 'invalid' || model !== 'register') return undefined;
  const { counterexample } = judgement;
  if (counterexample.some(({ kind, value }) => kind === 'read' && value === ''))
    return 'To the register model, empty text is a value. If it stands for nothing, use --model kv.';
  if (initial === undefined && findsUnwrittenZero(counterexample))
    return 'Each key is taken to start as nothing. If yours start at 0, use --initial 0.';
  return undefined;
}

/** A number if it is written as one, and else text. Quotes make `"0"` text. */
function initialValue(word: string): Value {
  if (word === 'nil' || word === 'null') return null;
  return /^-?\d+(\.\d+)?$/.test(word) ? Number(word) : word.replace(/^"(.*)"$/, '$1');
}

function levelsAsked({ model, consistency, consistencyModels }: Options, known: readonly string[]): string[] {
  const names = (consistency ?? consistencyModels)?.split(',').map((name) => name.trim()) ?? [];
  const stranger = names.find((name) => !known.includes(name));
  if (stranger === undefined) return names;
  throw refusal(
    '--consistency',
    `${noSuch('level', stranger, known)}\nThe ${model} model has ${known.join(', ')}.`,
  );
}

async function checkOperations(file: string, model: ModelName, options: Options): Promise<Report> {
  const [consistency, another] = levelsAsked(options, LEVEL_NAMES) as LevelName[];
  if (another) throw refusal('--consistency', `the ${model} model is judged at one level at a time`);
  const { readHistory } = await import('../check/formats/read.ts');
  const { formatJudgement } = await import('../check/show/terminal.ts');
  const { judgementPage } = await import('../check/show/html.ts');
  const judgement = checkHistory(readHistory(file), { ...options, model, consistency });
  const text = [formatJudgement(judgement), hintFor(judgement, options)].filter(Boolean).join('\n\n');
  return { judgement, text, page: (title) => judgementPage(judgement, title) };
}

async function checkTransactions(file: string, datatype: Datatype, options: Options): Promise<Report> {
  const levels = levelsAsked(options, ISOLATION_NAMES).map(isolationNamed);
  if (levels.length === 0) levels.push('strict-serializable');
  if (datatype === 'list-append' && options.initial !== undefined)
    throw refusal('--initial', 'a list always starts empty');
  const { readTransactions } = await import('../check/formats/jepsen-transactions.ts');
  const { checkIsolation } = await import('../check/isolation/check.ts');
  const { formatIsolation } = await import('../check/show/terminal.ts');
  const { isolationPage } = await import('../check/show/html.ts');
  const judgement = checkIsolation(readTransactions(file, datatype), { ...options, datatype, levels });
  return { judgement, text: formatIsolation(judgement), page: (title) => isolationPage(judgement, title) };
}

async function check(file: string, options: Options): Promise<void> {
  const { model, html } = options;
  const { judgement, text, page } = await (model === 'list-append' || model === 'rw-register'
    ? checkTransactions(file, model, options)
    : checkOperations(file, model, options));
  if (options.json) printJson(judgement);
  else print(text);
  process.exitCode = EXIT_BY_VERDICT[judgement.verdict];

  if (html === undefined) return;
  const { PAGE_START } = await import('../check/show/html.ts');
  const isOurs = existsSync(html) && withFile(html, () => startsWith(html, PAGE_START));
  writeNewFile(html, page(basename(file)), isOurs || options.force);
}

export function addCheck(program: Command): void {
  const models = [...Object.keys(MODELS), ...Object.keys(WRITE_OF)];
  program
    .command('check')
    .description('judge the consistency of a recorded history')
    .argument('<history>', "a file in hoplab's format, or Jepsen's log, history.txt or history.edn")
    .requiredOption(
      '--model <name>',
      models.join(', '),
      readBy(() => oneOf(models)),
    )
    .option(
      '--consistency <name>',
      `${LEVEL_NAMES.join(', ')} (default: linearizable). For transactions, any of ` +
        `${Object.keys(ISOLATION_LEVELS).join(', ')} (default: strict-serializable)`,
    )
    .addOption(
      new Option('--consistency-models <names>', "Jepsen's name for --consistency").conflicts('consistency'),
    )
    .option(
      '--initial <value>',
      'what every key holds at first, such as 0; by default, nothing',
      initialValue,
    )
    .option('--html <file>', 'also write the verdict and its timeline as a page')
    .option(
      '--budget <steps>',
      'give up, with the verdict unknown, after this much search',
      readBy(() => integer(1, Number.MAX_SAFE_INTEGER)),
      DEFAULT_BUDGET,
    )
    .option('--force', 'let the page replace a file that check did not write')
    .option('--json', 'print the verdict as JSON')
    .action(check);
}
