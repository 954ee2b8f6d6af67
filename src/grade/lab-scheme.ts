// Marking by a lab.yaml.
import { resolve } from 'node:path';
import { LAB_CONF } from '../dialects/kathara/folder.ts';
import { matchNames } from '../lab/language/words.ts';
import { withAnswers } from './answer-key.ts';
import { type Assignment, assignmentOf } from './assignment.ts';
import { bearsOn, PROGRAM_FILE } from './changes.ts';
import { gradeFiles } from './grade.ts';
import { STUDENT_FILE, type Wanted } from './handin/wanted.ts';
import { ANSWERS_FILE, answerSheet } from './questions.ts';
import type { Scheme } from './scheme.ts';
import type { LabSource } from './source.ts';
import { admit, isEditable } from './submission.ts';
import { renderAll, variantFor } from './variants.ts';

/** The starter's files that the work goes into. In a program lab, the topology is only where it runs. */
function ownFiles({ starter, shapes, keys, files }: Assignment): string[] {
  // Beside a program that the lab names, one that only a glob matches is a helper, which may stay as it was given.
  const namesProgram = files.some((name) => starter.has(name) && PROGRAM_FILE.test(name));
  const isHelper = (name: string): boolean =>
    namesProgram && PROGRAM_FILE.test(name) && !files.includes(name);
  const editable = [...starter.keys()].filter(
    (name) => !isHelper(name) && files.some((glob) => matchNames(glob, [name]).length > 0),
  );
  const configured = editable.some((name) => PROGRAM_FILE.test(name))
    ? []
    : [...shapes].filter(([, shape]) => keys.some((pattern) => bearsOn(shape, pattern)));
  const own = [...new Set([...configured.map(([name]) => name), ...editable])];
  if (own.length > 0) return own;
  return starter.has(LAB_CONF) ? [LAB_CONF] : files.length > 0 ? [...shapes.keys()] : [ANSWERS_FILE];
}

function wantedBy(source: LabSource, standard: Assignment): Wanted {
  const sheet = answerSheet(standard.checks);
  const given = new Map([
    ...(sheet === undefined ? [] : [[ANSWERS_FILE, sheet] as const]),
    ...source.starter,
  ]);
  const named = standard.files.filter((pattern) => !/[*?,]/.test(pattern));
  const isKathara = source.starter.has(LAB_CONF);
  return {
    names: [...new Set([STUDENT_FILE, ...source.starter.keys(), ...named, ANSWERS_FILE])],
    own: ownFiles(standard),
    questions: standard.checks.filter(({ answer }) => answer).map(({ id }) => id),
    patterns: standard.files,
    isKathara,
    takes: (path) => isEditable(standard, path),
    starterFor: (student) =>
      source.draws.size > 0 ? renderAll(given, variantFor(source.draws, student)) : given,
  };
}

/** Throws an InputError for a bad lab. */
export function labScheme(source: LabSource): Scheme {
  const standard = assignmentOf(source);
  const hasVariants = source.draws.size > 0;
  const assignmentFor = (student: string | undefined): Assignment =>
    hasVariants && student !== undefined ? assignmentOf(source, variantFor(source.draws, student)) : standard;
  const rendered: Scheme['filesToRun'] = ({ files, folder, student }) => {
    // Only the lab's own folders may have placeholders: an answer with them would fit every student's variant.
    const isLabs = ['starter', 'solution'].some((name) => resolve(source.folder, name) === resolve(folder));
    return isLabs ? renderAll(files, withAnswers(source, variantFor(source.draws, student))) : files;
  };
  return {
    wanted: wantedBy(source, standard),
    checks: standard.checks,
    hasVariants,
    filesToRun: (attempt) => admit(assignmentFor(attempt.student), rendered(attempt)),
    judge(attempt) {
      const assignment = assignmentFor(attempt.student);
      const asked = assignment.checks.filter(({ id }) => attempt.checks.has(id));
      // A check with no steps says nothing without those that it needs.
      const summed = asked.flatMap(({ steps, needs }) => (steps.length === 0 ? needs : []));
      const chosen = assignment.checks.filter(({ id }) => attempt.checks.has(id) || summed.includes(id));
      return gradeFiles(assignment, () => rendered(attempt), chosen, attempt.scratch);
    },
  };
}
