// What `grade` marks, and by what, when the command does not say.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { bundledLabs, findLab, LAB_FILE, LAB_NOTE } from '../../grade/catalogue.ts';
import { readCorrection } from '../../grade/correction/source.ts';
import { listWork, readLines } from '../../grade/folders.ts';
import { isKnownName, type Wanted } from '../../grade/handin/wanted.ts';
import type { Source } from '../../grade/marking.ts';
import { readLab } from '../../grade/source.ts';
import { packagePath } from '../../text/package.ts';
import { InputError } from '../../text/problem.ts';

const CORRECTIONS = ['correction.yaml', 'correction.yml', 'correction.json'];

export function readSource(lab: string, privateFile: string | undefined): Source {
  const isFile = statSync(lab, { throwIfNoEntry: false })?.isFile();
  if (!isFile || basename(lab) === LAB_FILE || !/\.(?:ya?ml|json)$/i.test(lab))
    return readLab(findLab(lab), privateFile);
  if (privateFile !== undefined) throw new InputError('--private goes with a lab, not with a marking file');
  return readCorrection(lab);
}

function titleIn(folder: string): string | undefined {
  const file = join(folder, 'README.md');
  return existsSync(file) ? readLines(file).split('\n')[0] : undefined;
}

/** For a folder that has lost the note which `init` leaves, as one from a zip may have. */
function bundledLabIn(folder: string): string | undefined {
  const title = titleIn(folder);
  const labs = bundledLabs();
  const titled = labs.find((lab) => title !== undefined && titleIn(packagePath('labs', lab)) === title);
  return titled ?? labs.find((lab) => lab === basename(resolve(folder)));
}

/** The lab of the current folder, and the folder of the work on it, if that is known. */
export function labHere(): { lab: string; work?: string } {
  for (let folder = process.cwd(); ; folder = dirname(folder)) {
    const work = relative('.', folder) || '.';
    if (existsSync(join(folder, LAB_NOTE))) {
      const noted = readLines(join(folder, LAB_NOTE)).trim();
      return { lab: bundledLabs().includes(noted) ? noted : resolve(folder, noted), work };
    }
    if (existsSync(join(folder, LAB_FILE))) {
      const inner = relative(folder, '.').split(/[\\/]/)[0] === 'solution' ? 'solution' : 'starter';
      return { lab: folder, work: join(work, inner) };
    }
    const correction = CORRECTIONS.find((name) => existsSync(join(folder, name)));
    if (correction !== undefined)
      return { lab: join(work, correction), work: existsSync('lab.conf') ? '.' : undefined };
    if (folder === dirname(folder)) break;
  }
  const lab = bundledLabIn('.');
  if (lab !== undefined) return { lab, work: '.' };
  throw new InputError(
    'this folder does not belong to a lab. Name the lab, as in `hoplab grade subnetting`.',
  );
}

/** One student's folder: the one with the lab's name, or else this one. */
export function workHere({ name }: Source, wanted: Wanted): string {
  const hasWork = (folder: string): boolean =>
    existsSync(join(folder, LAB_NOTE)) ||
    wanted.names.some((file) => existsSync(join(folder, file))) ||
    (folder === name &&
      statSync(folder, { throwIfNoEntry: false })?.isDirectory() === true &&
      listWork(folder).some((file) => isKnownName(wanted, file)));
  const found = [name, '.'].find((folder) => !existsSync(join(folder, LAB_FILE)) && hasWork(folder));
  if (found !== undefined) return found;
  throw new InputError(
    `there is no work on ${name} here. Name its folder, or start it with \`hoplab init\`.`,
  );
}
