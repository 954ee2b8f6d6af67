// A lab's `forbidden`: the parts of `hoplab/host` that would do the student's work.
import { createRequire } from 'node:module';
import { refusal } from '../text/problem.ts';
import { PROGRAM_FILE } from './changes.ts';
import type { Files } from './folders.ts';

const BY_NAME = /(?:import|export)\{([^}]*)\}from"hoplab\/\w+"/g;
const LIBRARY = /"hoplab\/\w+"/;

/** Without comments, types and unused imports, and in one spelling. */
function codeOf(text: string): string {
  const { transformSync } = createRequire(import.meta.url)('esbuild') as typeof import('esbuild');
  try {
    return transformSync(text, { loader: 'ts', minifyWhitespace: true, legalComments: 'none' }).code;
  } catch {
    // The check that loads it says what is wrong.
    return '';
  }
}

/** Throws an InputError. A student's own function may have such a name, so the imports decide. */
export function refuseForbidden(forbidden: readonly string[], files: Files): void {
  const suspects = forbidden.filter((name) => [...files.values()].some((text) => text.includes(name)));
  if (suspects.length === 0) return;
  const programs = [...files]
    .filter(([file]) => PROGRAM_FILE.test(file))
    .map(([file, text]) => ({ file, code: codeOf(text) }));
  // After `import *`, any file may reach any name.
  const takesAll = programs.some(({ code }) => LIBRARY.test(code.replace(BY_NAME, '')));
  for (const { file, code } of programs) {
    const reachable = takesAll ? code : Array.from(code.matchAll(BY_NAME), ([, names]) => names).join();
    const used = reachable.split(/[^\w$]+/).find((word) => suspects.includes(word));
    if (used !== undefined)
      throw refusal(
        file,
        `this lab does not let you use \`${used}\` of hoplab/host. Write that part yourself.`,
      );
  }
}
