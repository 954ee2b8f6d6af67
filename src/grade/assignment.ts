// A lab's folder, read and validated. It is called an assignment here, since a `Lab` is a running topology.
import { createHash } from 'node:crypto';
import { basename, dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { integer, listOf, section, text } from '../feature/fields.ts';
import { loadOptions } from '../lab/lab.ts';
import { splitWords } from '../lab/language/words.ts';
import { noSuch } from '../text/words.ts';
import type { Findings } from '../topology/findings.ts';
import { checkSteps } from '../topology/script.ts';
import { LAB_FILE } from './catalogue.ts';
import { PROGRAM_FILE, type Shape, shapeOf } from './changes.ts';
import { type Check, CHECK_KEYS, MAIN_TOPOLOGY, readChecks } from './checks.ts';
import { expandFaults } from './faults.ts';
import { type Files, readFolder, readLines } from './folders.ts';
import { type Draws, drawsField, render, renderAll, type Variant, variantFor } from './variants.ts';
import { readYaml } from './yaml-file.ts';

/** The files of a lab, with their placeholders still in them. */
export interface LabSource {
  readonly name: string;
  readonly folder: string;
  readonly text: string;
  readonly starter: Files;
  readonly draws: Draws;
  readonly privateChecks?: { readonly file: string; readonly text: string; readonly files: Files };
  /** Of all that decides a mark. */
  readonly hash: string;
}

/** One variant of a lab. */
export interface Assignment {
  readonly title: string;
  readonly order: number | undefined;
  /** Patterns of the topology's keys, and of the files, that a student may change. */
  readonly keys: readonly (readonly string[])[];
  readonly files: readonly string[];
  readonly starter: Files;
  /** The starter's topologies. */
  readonly shapes: ReadonlyMap<string, Shape>;
  /** What only the private checks use. */
  readonly privateFiles: Files;
  readonly checks: readonly Check[];
}

const HEADING = {
  title: text(),
  order: integer(0, 1e6).optional(),
  files: listOf(text()).default([]),
};

const LAB = section({
  ...HEADING,
  keys: listOf(text()).default([]),
  variants: z.unknown().optional(),
  ...CHECK_KEYS,
});

const PRIVATE = section({ with: z.unknown().optional(), ...CHECK_KEYS });

/** What `hoplab labs` lists. */
export function describeLab(folder: string): {
  title: string;
  order?: number;
  kind: 'configure' | 'program';
} {
  const file = join(folder, LAB_FILE);
  const { title, order, files } = readYaml(z.looseObject(HEADING), readLines(file), file).value;
  return { title, order, kind: files.some((glob) => PROGRAM_FILE.test(glob)) ? 'program' : 'configure' };
}

function readPrivate(file: string): LabSource['privateChecks'] {
  const text = readLines(file);
  const { value } = readYaml(z.looseObject({ with: listOf(z.string()).default([]) }), text, file);
  return {
    file,
    text,
    files: new Map(value.with.map((name) => [name, readLines(join(dirname(file), name))])),
  };
}

export function readLab(folder: string, privateFile?: string): LabSource {
  const file = join(folder, LAB_FILE);
  const text = readLines(file);
  const { variants } = readYaml(z.looseObject({ variants: drawsField().optional() }), text, file).value;
  const starter = readFolder(join(folder, 'starter'));
  const privateChecks = privateFile === undefined ? undefined : readPrivate(privateFile);
  const hashed = [text, [...starter], privateChecks?.text, [...(privateChecks?.files ?? [])]];
  const hash = createHash('sha256').update(JSON.stringify(hashed)).digest('hex').slice(0, 16);
  const source = { name: basename(resolve(folder)), folder, text, starter, privateChecks, hash };
  return { ...source, draws: variants ?? new Map() };
}

/** Reports what is wrong with the checks, spells out their faults, and adds them to `accepted`. */
function accept(
  checks: readonly Check[],
  accepted: Check[],
  topologyShape: (name: string) => Shape | undefined,
  findings: Findings,
): void {
  const { checkStep } = loadOptions();
  for (const check of checks) {
    const { id, path, topology, needs, setup, steps, explain } = check;
    const earlier = accepted.map((each) => each.id);
    if (earlier.includes(id)) findings.error([...path, 'id'], `there is already a check \`${id}\``);
    for (const needed of needs.filter((each) => !earlier.includes(each)))
      findings.error([...path, 'needs'], noSuch('earlier check', needed, earlier));
    if (steps.length === 0) findings.error(path, 'a check needs `steps`');
    const shape = topologyShape(topology);
    if (!shape) {
      findings.error([...path, 'topology'], `starter/ has no topology \`${topology}\``);
      continue;
    }
    const faults = expandFaults(check.faults, shape, findings);
    const nodes = new Set(shape.nodes);
    checkSteps(
      [...setup, ...faults.flat(), ...steps, ...explain],
      (step) => checkStep(step, nodes),
      nodes,
      findings,
    );
    accepted.push({ ...check, faults });
  }
  if (findings.errorCount > 0) findings.stop();
}

/** Throws an InputError that has every problem of the lab. */
export function assignmentOf(
  source: LabSource,
  variant: Variant = variantFor(source.draws, undefined),
): Assignment {
  const { folder, privateChecks } = source;
  const { value: lab, findings } = readYaml(LAB, render(source.text, variant), join(folder, LAB_FILE));
  const starter = renderAll(source.starter, variant);
  const privateFiles = renderAll(privateChecks?.files ?? new Map(), variant);
  const shapes = new Map<string, Shape>();
  const starterShape = (name: string): Shape | undefined => {
    if (starter.has(name) && !shapes.has(name))
      shapes.set(name, shapeOf(starter.get(name)!, join(folder, 'starter', name)));
    return shapes.get(name);
  };
  starterShape(MAIN_TOPOLOGY);
  const checks: Check[] = [];
  accept(readChecks(lab, false, findings), checks, starterShape, findings);
  if (checks.length === 0) {
    findings.error(['stages'], 'a lab needs at least one check');
    findings.stop();
  }
  if (privateChecks) {
    const extra = readYaml(PRIVATE, render(privateChecks.text, variant), privateChecks.file);
    const anyShape = (name: string): Shape | undefined =>
      privateFiles.has(name) ? shapeOf(privateFiles.get(name)!, name) : starterShape(name);
    accept(readChecks(extra.value, true, extra.findings), checks, anyShape, extra.findings);
  }
  const keys = lab.keys.map((pattern) => splitWords(pattern).map((word) => word.text));
  return {
    title: lab.title,
    order: lab.order,
    files: lab.files,
    keys,
    starter,
    shapes,
    privateFiles,
    checks,
  };
}
