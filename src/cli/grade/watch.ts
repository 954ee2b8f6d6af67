import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listWork } from '../../grade/folders.ts';
import { printError } from '../output.ts';

const POLL_MILLISECONDS = 200;
const CLEAR_SCREEN = '\x1b[2J\x1b[H';

function stateOf(folder: string): string {
  const stamps = listWork(folder).map((name) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    return [name, stats?.size, stats?.mtimeMs];
  });
  return JSON.stringify(stamps);
}

/** Polls, since editors save by renaming, and shared folders of virtual machines send no events. */
export async function watch(folder: string, act: () => Promise<unknown>): Promise<never> {
  for (;;) {
    const seen = stateOf(folder);
    if (process.stdout.isTTY) process.stdout.write(CLEAR_SCREEN);
    await act();
    printError('Waiting for a file to be saved. Ctrl-C ends this.');
    while (stateOf(folder) === seen) await sleep(POLL_MILLISECONDS);
  }
}
