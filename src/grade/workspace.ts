import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import type { Plan } from '../feature/plan.ts';
import { loadOptions } from '../lab/lab.ts';
import { parsePlan } from '../topology/load.ts';
import { type Files, writeFolder } from './folders.ts';

/** A copy of the admitted files, in a folder that holds nothing else and that no path may leave. */
export class Workspace {
  private readonly folder: string;
  private readonly plans = new Map<string, Plan>();

  constructor(
    readonly files: Files,
    parent = tmpdir(),
  ) {
    this.folder = realpathSync(mkdtempSync(join(parent, 'hoplab-')));
    writeFolder(this.folder, files);
  }

  /** Throws an InputError. */
  plan(name: string): Plan {
    if (!this.plans.has(name)) {
      // The student's own script is never run, so a mistyped command in it costs nothing.
      const options = { ...loadOptions({ root: this.folder }), checkStep: undefined, doubtStep: undefined };
      this.plans.set(name, parsePlan(this.files.get(name)!, join(this.folder, name), options));
    }
    return this.plans.get(name)!;
  }

  /** With files named as the student knows them. */
  local(text: string): string {
    return text.replaceAll(this.folder + sep, '');
  }

  close(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
