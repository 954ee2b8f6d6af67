// A class, marked by the ordinary command line. Each student has their own addresses and their own design.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { findLab } from '../src/grade/catalogue.ts';
import { MAIN_TOPOLOGY } from '../src/grade/checks.ts';
import { type Files, writeFolder } from '../src/grade/folders.ts';
import { STUDENT_FILE } from '../src/grade/handin/wanted.ts';
import { isFull, type Mark } from '../src/grade/marks.ts';
import { solutionOf, wrongAnswer } from '../src/grade/self-test.ts';
import { readLab } from '../src/grade/source.ts';
import { renderAll, variantFor } from '../src/grade/variants.ts';
import { Random } from '../src/sim/random.ts';
import { type Bench, scratchFile, timeHoplab } from './measure.ts';

const LAB = 'ospf-areas';
const SUBMISSIONS = 1000;
const FELL_SHORT = 1;

/** The choices that the lab leaves open. Each changes the LSAs and the routes, and none changes the mark. */
function redesigned(topology: string, random: Random): string {
  const cost = (): number => random.integer(1, 200);
  const imported = `{ from: static, metric: ${cost()}, metricType: ${random.pick([1, 2])} }`;
  return topology
    .replaceAll(/type: (?:totally-stubby|stub|nssa)/g, (type) => `${type}, defaultCost: ${cost()}`)
    .replace('type: nssa', random.pick(['type: nssa', 'type: totally-nssa']))
    .replace('redistribute: [static]', `redistribute: [${imported}]`);
}

/** Writes a folder for each student, of whom this share has made one of the lab's known mistakes. */
export function writeClass(folder: string, size: number, mistaken: number): { right: number } {
  const source = readLab(findLab(LAB));
  const solution = solutionOf(source, new Map());
  const mistakes = readdirSync(join(source.folder, 'wrong')).map(
    (name) => wrongAnswer(join(source.folder, 'wrong', name), solution, new Map()).files,
  );
  const wrong = Math.round(size * mistaken);
  for (const index of Array(size).keys()) {
    const student = `s${index}`;
    const random = new Random(student);
    const answer: Files = index < wrong ? random.pick(mistakes) : solution;
    const files = new Map(renderAll(answer, variantFor(source.draws, student)));
    files.set(MAIN_TOPOLOGY, redesigned(files.get(MAIN_TOPOLOGY)!, random));
    writeFolder(join(folder, student), files.set(STUDENT_FILE, student));
  }
  return { right: size - wrong };
}

function measure(name: string, mistaken: number): object {
  const folder = scratchFile(name);
  const { right } = writeClass(folder, SUBMISSIONS, mistaken);
  const { stdout, wallSeconds, cpuSeconds, peakMiB } = timeHoplab(
    ['grade', LAB, '--json', ...readdirSync(folder).map((student) => join(folder, student))],
    mistaken > 0 ? FELL_SHORT : 0,
  );
  const marks = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Mark);
  const fullMarks = marks.filter(isFull).length;
  if (fullMarks !== right) throw new Error(`${fullMarks} got full marks, and ${right} should`);
  return { class: name, submissions: marks.length, fullMarks, wallSeconds, cpuSeconds, peakMiB };
}

// A right answer costs the most, since none of its checks ends early.
export const bench: Bench = () => [measure('half wrong', 0.5), measure('all right', 0)];
