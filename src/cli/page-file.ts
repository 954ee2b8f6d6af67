import { accessSync, constants, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Plan } from '../feature/plan.ts';
import type { Lab, LabOptions } from '../lab/lab.ts';
import { afterStartup } from '../lab/trial-boot.ts';
import { startsWith, withFile, writeNewFile } from '../text/files.ts';
import { refusal } from '../text/problem.ts';
import { PAGE_START } from '../ui/html/page.ts';
import { replayPage, ReplayRecorder } from '../ui/html/replay.ts';
import { printProblems } from './output.ts';

/** An earlier page of hoplab's may be replaced; any other file only by force. Call it before a long run, too. */
export function checkPageFile(file: string, force = false): void {
  if (file === '-') throw refusal('--html', 'standard output carries the results. Give a file.');
  withFile(file, () => {
    const old = statSync(file, { throwIfNoEntry: false });
    if (old?.isDirectory()) throw refusal(file, 'this is a folder. Give the name of a file.');
    accessSync(old ? file : dirname(file), constants.W_OK);
    if (old && old.size > 0 && !force && !startsWith(file, PAGE_START))
      throw refusal(
        file,
        'the file exists, and is not a page of hoplab. Choose another name, or add --force.',
      );
  });
}

export function writePage(file: string, page: string, force = false): void {
  checkPageFile(file, force);
  writeNewFile(file, page, true);
}

/** Starts a lab whose run is to be written as a page. */
export function recordPage(
  file: string,
  plan: Plan,
  options: LabOptions,
  force = false,
): { lab: Lab; write(): Promise<void> } {
  checkPageFile(file, force);
  const recorder = new ReplayRecorder(plan, options);
  return {
    lab: recorder.lab,
    async write() {
      const replay = recorder.toReplay(await afterStartup(plan));
      writePage(file, replayPage(replay), force);
      printProblems(replay.leftOut.map((message) => ({ severity: 'note', file, message })));
    },
  };
}
