import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Command } from 'commander';
import { checkHistory, type Judgement, LEVEL_NAMES, type LevelName } from '../check/consistency.ts';
import { type ModelName, MODELS } from '../check/model.ts';
import { DEFAULT_BUDGET } from '../check/verdict.ts';
import { integer, oneOf } from '../feature/fields.ts';
import { MEBIBYTE, readBytes, writeNewFile } from '../text/files.ts';
import { readBy } from './options.ts';
import { EXIT, print, printJson } from './output.ts';

interface Options {
  readonly model: ModelName;
  readonly consistency: LevelName;
  readonly budget: number;
  readonly html?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

const STATUS = { valid: EXIT.ok, invalid: EXIT.fellShort, unknown: EXIT.unknown };
const MAX_PAGE_BYTES = 256 * MEBIBYTE;

function readsEmptyText(judgement: Judgement): boolean {
  if (judgement.verdict !== 'invalid') return false;
  return judgement.counterexample.some(({ kind, value }) => kind === 'read' && value === '');
}

async function check(file: string, options: Options): Promise<void> {
  const { readHistory } = await import('../check/formats/read.ts');
  const { formatJudgement } = await import('../check/show/terminal.ts');
  const judgement = checkHistory(readHistory(file), options);
  if (options.json) printJson(judgement);
  else print(formatJudgement(judgement));
  if (!options.json && options.model === 'register' && readsEmptyText(judgement))
    print('\nTo the register model, empty text is a value. If it stands for nothing, use --model kv.');
  process.exitCode = STATUS[judgement.verdict];

  const { html } = options;
  if (html === undefined) return;
  const { judgementPage, PAGE_START } = await import('../check/show/html.ts');
  const isOurs = existsSync(html) && readBytes(html, MAX_PAGE_BYTES).indexOf(PAGE_START) === 0;
  writeNewFile(html, judgementPage(judgement, basename(file)), isOurs || options.force);
}

export function addCheck(program: Command): void {
  const models = Object.keys(MODELS) as ModelName[];
  program
    .command('check')
    .description('judge the consistency of a recorded history')
    .argument('<history>', "a file in hoplab's format, a Jepsen log or EDN maps")
    .requiredOption(
      '--model <name>',
      models.join(', '),
      readBy(() => oneOf(models)),
    )
    .option(
      '--consistency <name>',
      LEVEL_NAMES.join(', '),
      readBy(() => oneOf(LEVEL_NAMES)),
      'linearizable',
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
