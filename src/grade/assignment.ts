// One variant of a lab, validated. It is called an assignment here, since a `Lab` is a running topology.
import { join } from 'node:path';
import * as z from 'zod';
import { translateLab } from '../dialects/kathara/document.ts';
import { LAB_CONF } from '../dialects/kathara/folder.ts';
import { listOf, scalar, section, text } from '../feature/fields.ts';
import { loadOptions } from '../lab/lab.ts';
import { splitWords } from '../lab/language/words.ts';
import { memoryTree } from '../text/file-tree.ts';
import { noSuch } from '../text/words.ts';
import type { Findings } from '../topology/yaml/findings.ts';
import { checkSteps } from '../topology/yaml/script.ts';
import { LAB_FILE } from './catalogue.ts';
import { type Shape, shapeOf, shapeOfDocument } from './changes.ts';
import { type Check, CHECK_KEYS, MAIN_TOPOLOGY, readChecks } from './checks.ts';
import { expandFaults } from './faults.ts';
import type { Files } from './folders.ts';
import { HEADING } from './course.ts';
import type { LabSource } from './source.ts';
import { ruleFlaw } from './questions.ts';
import { render, renderAll, type Variant, variantFor } from './variants.ts';
import { drawValues } from './vary.ts';
import { readYaml } from './yaml-file.ts';

/** One variant of a lab. */
export interface Assignment {
  readonly title: string;
  /** Patterns of the topology's keys, and of the files, that a student may change. */
  readonly keys: readonly (readonly string[])[];
  readonly files: readonly string[];
  /** What the student's programs may not import from `hoplab/host`. */
  readonly forbidden: readonly string[];
  /** The name of the capture that is given out in place of the starter. */
  readonly capture?: string;
  readonly starter: Files;
  /** The starter's topologies in YAML. */
  readonly shapes: ReadonlyMap<string, Shape>;
  /** What only the private checks use. */
  readonly privateFiles: Files;
  /** With a sample of the values that vary. */
  readonly checks: readonly Check[];
  /** One of them, with the values that the key draws. */
  drawn(check: Check, key: string): Check;
  /** Ends each key, so that a self-test can try one answer on several draws. */
  readonly salt?: string;
  readonly wrapper?: string;
}

const LAB = section({
  ...HEADING,
  forbidden: listOf(text()).default([]),
  capture: scalar('a name such as visit.pcapng', (name) => /^[\w-]+\.pcapng$/.exec(name)?.[0]).optional(),
  variants: z.unknown().optional(),
  ...CHECK_KEYS,
});

/** The checks of one submission share them. */
const DRAWS_KEPT = 50;

const PRIVATE = section({ with: z.unknown().optional(), ...CHECK_KEYS });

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
    if (steps.length === 0 && (needs.length === 0 || check.answer))
      findings.error(path, 'a check needs `steps`');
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
    const flaw = findings.errorCount === 0 && check.answer && ruleFlaw(check.answer, steps.at(-1)!.line);
    if (flaw) findings.error([...path, 'answer'], flaw);
    accepted.push({ ...check, faults });
  }
  if (findings.errorCount > 0) findings.stop();
}

function readAssignment(source: LabSource, variant: Variant, key: string): Omit<Assignment, 'drawn'> {
  const { folder, privateChecks } = source;
  const values = drawValues(source.varying, key);
  const labText = render(render(source.text, values), variant);
  const { value: lab, findings } = readYaml(LAB, labText, join(folder, LAB_FILE));
  for (const name of [...values.keys()].filter((each) => variant.has(each)))
    findings.error(['vary'], `${name} is a name in both \`vary\` and \`variants\`. Rename one of them.`);
  const starter = renderAll(source.starter, variant);
  const privateFiles = renderAll(privateChecks?.files ?? new Map(), variant);
  const shapes = new Map<string, Shape>();
  const kathara = starter.has(LAB_CONF)
    ? shapeOfDocument(translateLab(memoryTree(starter, `${join(folder, 'starter')}/`)).document)
    : undefined;
  const main = kathara && !starter.has(MAIN_TOPOLOGY) ? LAB_CONF : MAIN_TOPOLOGY;
  if (main === LAB_CONF && lab.keys.length > 0)
    findings.error(
      ['keys'],
      '`keys` is only for a lab with a network.yaml. In a Kathará lab, list the files that students may change under `files`.',
    );
  if (lab.capture !== undefined && (main === LAB_CONF || lab.keys.length + lab.files.length > 0))
    findings.error(
      ['capture'],
      'students get this capture in place of the starter. So the lab needs a network.yaml, and may have no `keys` or `files`.',
    );
  const starterShape = (name: string): Shape | undefined => {
    if (name === LAB_CONF) return kathara;
    if (starter.has(name) && !shapes.has(name))
      shapes.set(name, shapeOf(starter.get(name)!, join(folder, 'starter', name)));
    return shapes.get(name);
  };
  starterShape(main);
  const checks: Check[] = [];
  accept(readChecks(lab, false, main, findings), checks, starterShape, findings);
  if (checks.length === 0) {
    findings.error(['stages'], 'a lab needs at least one check');
    findings.stop();
  }
  if (privateChecks) {
    const own = drawValues(privateChecks.varying, `${key}/${privateChecks.text}`);
    const extra = readYaml(PRIVATE, render(render(privateChecks.text, own), variant), privateChecks.file);
    const anyShape = (name: string): Shape | undefined =>
      privateFiles.has(name) ? shapeOf(privateFiles.get(name)!, name) : starterShape(name);
    accept(readChecks(extra.value, true, main, extra.findings), checks, anyShape, extra.findings);
  }
  const keys = lab.keys.map((pattern) => splitWords(pattern).map((word) => word.text));
  return {
    title: lab.title,
    files: lab.files,
    forbidden: lab.forbidden,
    capture: lab.capture,
    keys,
    starter,
    shapes,
    privateFiles,
    checks,
  };
}

/** Throws an InputError that has every problem of the lab. */
export function assignmentOf(
  source: LabSource,
  variant: Variant = variantFor(source.draws, undefined),
): Assignment {
  const sample = readAssignment(source, variant, 'sample');
  const known = new Map<string, readonly Check[]>();

  function drawn(check: Check, key: string): Check {
    if ((check.private ? source.privateChecks! : source).varying.size === 0) return check;
    if (known.size > DRAWS_KEPT) known.clear();
    try {
      if (!known.has(key)) known.set(key, readAssignment(source, variant, key).checks);
    } catch (error) {
      // As an InputError it would be held against the student.
      throw new Error(`a value of \`vary\` does not fit the lab: ${(error as Error).message}`, {
        cause: error,
      });
    }
    return known.get(key)![sample.checks.findIndex(({ id }) => id === check.id)];
  }

  return { ...sample, drawn, wrapper: source.wrapper };
}
