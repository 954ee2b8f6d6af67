// A lab's `forbidden`: the parts of `hoplab/host` that would do the student's work.
import { createRequire } from 'node:module';
import { refusal } from '../text/problem.ts';
import { PROGRAM_FILE } from './changes.ts';
import type { Files } from './folders.ts';

const BY_NAME = /(?:import|export)\{([^}]*)\}from"hoplab\/\w+"/g;
/** What is left reaches every name, even one that the program puts together as it runs. */
const WHOLE = /from"hoplab\/\w+"|\bimport\(/;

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
  if (forbidden.length === 0) return;
  for (const [file, text] of files) {
    if (!PROGRAM_FILE.test(file)) continue;
    const code = codeOf(text);
    const imported = Array.from(code.matchAll(BY_NAME), ([, names]) => names).join();
    const used = imported.split(/[^\w$]+/).find((word) => forbidden.includes(word));
    if (used !== undefined)
      throw refusal(
        file,
        `this lab does not let you use \`${used}\` of hoplab/host. Write that part yourself.`,
      );
    if (WHOLE.test(code.replace(BY_NAME, '')))
      throw refusal(
        file,
        "this lab keeps back a part of hoplab/host, so it does not allow `import *` or `import(...)`. Name what you need, as in `import { toText } from 'hoplab/host'`.",
      );
  }
}
