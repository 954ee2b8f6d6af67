// A class, marked by the ordinary command line. No two submissions are the same text.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { findLab } from '../src/grade/catalogue.ts';
import { type Files, writeFolder } from '../src/grade/folders.ts';
import { isFull, type Mark } from '../src/grade/marks.ts';
import { solutionOf, wrongAnswer } from '../src/grade/self-test.ts';
import { readLab } from '../src/grade/source.ts';
import { type Bench, scratchFile, timeHoplab } from './measure.ts';

const LAB = 'ospf-areas';
const SUBMISSIONS = 200;
const FELL_SHORT = 1;

function measure(name: string, answers: readonly Files[]): object {
  const folders = Array.from({ length: SUBMISSIONS }, (_, index) => {
    const folder = scratchFile(`${name}-${index}`);
    const files = [...answers[index % answers.length]];
    writeFolder(folder, new Map(files.map(([file, text]) => [file, `# student ${index}\n${text}`])));
    return folder;
  });
  const status = answers.length > 1 ? FELL_SHORT : 0;
  const { stdout, wallSeconds, cpuSeconds, peakMiB } = timeHoplab(
    ['grade', LAB, '--json', ...folders],
    status,
  );
  const marks = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Mark);
  const fullMarks = marks.filter(isFull).length;
  if (fullMarks !== Math.ceil(SUBMISSIONS / answers.length)) throw new Error(`${fullMarks} got full marks`);
  return { class: name, submissions: marks.length, fullMarks, wallSeconds, cpuSeconds, peakMiB };
}

export const bench: Bench = () => {
  const source = readLab(findLab(LAB));
  const solution = solutionOf(source, new Map());
  const wrong = readdirSync(join(source.folder, 'wrong')).map(
    (name) => wrongAnswer(join(source.folder, 'wrong', name), solution, new Map()).files,
  );
  // A right answer costs the most, since none of its checks ends early.
  return [measure('right', [solution]), measure('mixed', [solution, ...wrong])];
};
