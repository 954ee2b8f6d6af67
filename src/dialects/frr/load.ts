import type { NodeFile } from '../../feature/tables/files.ts';
import type { Call } from '../../feature/utility.ts';
import { linesOf } from './files.ts';
import { wordsOf } from './language.ts';
import { CONFIG } from './modes.ts';
import { Terminal } from './terminal.ts';

/** Runs a file's lines, and leaves out those at fault. With `daemon`, that one alone reads it. */
export async function loadFile(file: NodeFile, call: Call, daemon?: string): Promise<{ refused: boolean }> {
  const terminal = new Terminal({ mode: CONFIG, daemon, isFile: true });
  const missed = new Set<string>();
  let refused = false;
  for (const [index, line] of linesOf(file).entries()) {
    const origin = file.originOf(index + 1);
    const fault = await terminal.run(line, origin, call);
    if (!fault) continue;
    const { missing, ...skip } = fault;
    refused ||= skip.kind === 'refused';
    // One warning tells of a daemon that is off, however many lines it misses.
    if (missing === undefined || !missed.has(missing))
      call.skip({
        ...skip,
        origin,
        isSetting: true,
        words: missing === undefined ? wordsOf(line) : undefined,
      });
    if (missing !== undefined) missed.add(missing);
  }
  call.node.settle();
  return { refused };
}
