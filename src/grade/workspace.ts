import { createHash } from 'node:crypto';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { isNative } from '../apps/maelstrom/system.ts';
import { translateLab } from '../dialects/kathara/document.ts';
import { LAB_CONF } from '../dialects/kathara/folder.ts';
import type { Mapping } from '../feature/document.ts';
import { hasStartup, type Plan } from '../feature/plan.ts';
import { codeIn } from '../feature/program-files.ts';
import { loadOptions } from '../lab/lab.ts';
import { afterStartup } from '../lab/trial-boot.ts';
import { LimitError } from '../sim/simulator.ts';
import { memoryTree } from '../text/file-tree.ts';
import { formatProblem, InputError, type Problem } from '../text/problem.ts';
import { foreignPlan, type LoadOptions, parsePlan } from '../topology/load.ts';
import { pinnedDocument, toYaml } from '../topology/running.ts';
import { MAIN_TOPOLOGY } from './checks.ts';
import { type Files, writeFolder } from './folders.ts';
import type { Verdict } from './marks.ts';
import { ANSWERS_FILE } from './questions.ts';
import { SpareLab } from './spare-lab.ts';

type Warnings = Pick<Verdict, 'warnings' | 'lacking'>;

/** A copy of the admitted files, in a folder that holds nothing else and that no path may leave. */
export class Workspace {
  readonly folder: string;
  readonly spare = new SpareLab();
  private readonly plans = new Map<string, Plan>();
  private readonly digests = new Map<string, string>();

  constructor(
    readonly files: Files,
    parent = tmpdir(),
  ) {
    this.folder = realpathSync(mkdtempSync(join(parent, 'hoplab-')));
    // A Kathará lab is read from memory.
    if (!files.has(LAB_CONF) || files.has(MAIN_TOPOLOGY)) writeFolder(this.folder, files);
  }

  /** Throws an InputError. */
  plan(name: string): Plan {
    if (!this.plans.has(name)) this.plans.set(name, this.load(name));
    return this.plans.get(name)!;
  }

  /** Of the work that a topology runs: its programs, or else the files. To paste answers into it changes this. */
  digest(name: string): string {
    if (!this.digests.has(name)) {
      const work = JSON.stringify(this.workOf(this.plan(name)));
      this.digests.set(name, createHash('sha256').update(work).digest('hex'));
    }
    return this.digests.get(name)!;
  }

  /** The document with its automatic addresses written out, as by `save`. Undefined if it has errors. */
  pinned(name: string, document: Mapping): Mapping | undefined {
    try {
      return pinnedDocument(parsePlan(toYaml(document), join(this.folder, name), this.options));
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  /** What the nodes' startups skip, and what they seem to get wrong. Throws an InputError. */
  async warnings(name: string): Promise<Warnings | undefined> {
    const plan = this.plan(name);
    if (name !== LAB_CONF && !hasStartup(plan)) return undefined;
    try {
      return this.inWords((await afterStartup(plan)).warnings);
    } catch (error) {
      // The checks will meet the same limit, and tell of it.
      if (error instanceof LimitError) return undefined;
      throw error;
    }
  }

  inWords(problems: readonly Problem[]): Warnings {
    const listed = problems.filter(({ severity }) => severity !== 'note');
    const warnings = listed.map((problem) => this.local(formatProblem(problem)));
    return { warnings, lacking: warnings.find((_, index) => listed[index].mayDiffer) };
  }

  /** With files named as the student knows them. */
  local(text: string): string {
    return text.replaceAll(this.folder + sep, '');
  }

  close(): void {
    this.spare.close();
    rmSync(this.folder, { recursive: true, force: true });
  }

  private get options(): LoadOptions {
    // The student's own script is never run, so a mistyped command in it costs nothing.
    return { ...loadOptions({ root: this.folder }), checkStep: undefined, doubtStep: undefined };
  }

  private workOf(plan: Plan): unknown {
    const names = [...this.files.keys()].sort();
    // A real process can read its whole folder, so any file or name in it could hold a table.
    if (isNative(plan)) return names.map((name) => [name, this.files.get(name)]);
    const code = codeIn(plan.files);
    if (code.length > 0) return code;
    return names.filter((name) => name !== ANSWERS_FILE).map((name) => this.files.get(name));
  }

  private load(name: string): Plan {
    if (name !== LAB_CONF) return parsePlan(this.files.get(name)!, join(this.folder, name), this.options);
    return foreignPlan(translateLab(memoryTree(this.files, this.folder + sep)), this.options);
  }
}
