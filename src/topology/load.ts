import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Mapping, Path } from '../feature/document.ts';
import type { Plan } from '../feature/plan.ts';
import { readText } from '../text/files.ts';
import { packagePath } from '../text/package.ts';
import { InputError, type Problem } from '../text/problem.ts';
import { noSuch } from '../text/words.ts';
import { bundledPath, bundledTopologies } from './bundled.ts';
import { planFiles } from './files.ts';
import { Findings } from './yaml/findings.ts';
import { MAX_FILE_BYTES } from './limits.ts';
import { buildPlan, type PlanOptions } from './plan/plan.ts';
import { originsIn } from './yaml/origins.ts';
import { parseYaml } from './yaml/yaml.ts';

export interface Place {
  readonly file: string;
  readonly line: number;
}

/** A lab in another format, as a document. */
export interface ForeignTopology {
  readonly file: string;
  readonly document: Mapping;
  readonly warnings: readonly Problem[];
  /** The files that it was made from. */
  readonly sources: readonly string[];
  /** Where a part of the document came from. */
  placeOf(path: Path): Place;
}

export interface LoadOptions extends PlanOptions {
  /** Reads a path that is no YAML file, if it knows the format. */
  readonly readForeign?: (path: string) => ForeignTopology | undefined;
  /** A folder that the files which the topology names may not leave. */
  readonly root?: string;
}

/** The path of a topology. A file or a lab's folder wins over a bundled topology of the same name. */
function findTopology(fileOrName: string): string {
  if (!/^[\w-]{1,100}$/.test(fileOrName) || statSync(fileOrName, { throwIfNoEntry: false })?.isFile())
    return fileOrName;
  if (existsSync(join(fileOrName, 'lab.conf'))) return fileOrName;
  const bundled = bundledTopologies();
  if (bundled.includes(fileOrName)) return bundledPath(fileOrName);
  const files = ['.yaml', '.yml'].map((extension) => fileOrName + extension);
  const beside = files.find((file) => statSync(file, { throwIfNoEntry: false }));
  if (beside !== undefined) return beside;
  if (existsSync(fileOrName)) return fileOrName;
  if (existsSync(packagePath('labs', fileOrName, 'lab.yaml')))
    throw new InputError(
      `\`${fileOrName}\` is a lab, not a topology. Start it with \`hoplab init ${fileOrName}\`.`,
    );
  throw new InputError(noSuch('file or bundled topology', fileOrName, bundled));
}

/** Reads a topology file, or a bundled topology by its name. Throws an InputError that has every problem. */
export function loadPlan(fileOrName: string, options: LoadOptions): Plan {
  const file = findTopology(fileOrName);
  const foreign = options.readForeign?.(file);
  return foreign ? foreignPlan(foreign, options) : parsePlan(readText(file, MAX_FILE_BYTES), file, options);
}

export function foreignPlan(foreign: ForeignTopology, options: LoadOptions): Plan {
  const { file, document, sources } = foreign;
  const originOf = (path: Path): Place => foreign.placeOf(path);
  const findings = new Findings(file, undefined, originOf);
  for (const warning of foreign.warnings) findings.add(warning);
  const plan = buildPlan(document, file, planFiles(resolve(dirname(file)), options.root), options, findings);
  return Object.assign(plan, { originOf, sources });
}

/** The same from text. `file` names it in messages, and other files are found from its folder. */
export function parsePlan(text: string, file: string, options: LoadOptions): Plan {
  const source = parseYaml(text, file);
  const files = planFiles(resolve(dirname(file)), options.root);
  const plan = buildPlan(source.data, file, files, options, new Findings(file, source));
  // Where hoplab is installed must not show in a run's output.
  const shownAs = file === bundledPath(basename(file, '.yaml')) ? basename(file) : file;
  return Object.assign(plan, { originOf: originsIn(text, shownAs) });
}

/** The plan of a changed document. Its problems have no line, since the document is in no file. */
export function replan(plan: Plan, document: Mapping, options: LoadOptions): Plan {
  return buildPlan(document, plan.file, plan.files, options, new Findings(plan.file), plan);
}
