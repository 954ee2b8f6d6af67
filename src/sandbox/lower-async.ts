// What is done to a module after esbuild has turned its async functions into generators.
import { createRequire } from 'node:module';
import type * as Acorn from 'acorn';
import type * as Walk from 'acorn-walk';

interface Loop {
  readonly loop: Acorn.ForOfStatement;
  /** Where it starts, with its labels. */
  readonly start: number;
}

function firstAffected(code: string): Loop | undefined {
  // Loaded here, since most runs have no program to compile.
  const load = createRequire(import.meta.url);
  const { parse } = load('acorn') as typeof Acorn;
  const { ancestor, findNodeAt } = load('acorn-walk') as typeof Walk;
  let found: Loop | undefined;
  const yields = (subject: Acorn.Node): boolean =>
    findNodeAt(subject, undefined, undefined, 'YieldExpression') !== undefined;
  ancestor(parse(code, { ecmaVersion: 'latest', sourceType: 'module' }), {
    ForOfStatement(loop, _state, ancestors) {
      if (found || !yields(loop.right)) return;
      const holder = ancestors.slice(0, -1).findLastIndex(({ type }) => type !== 'LabeledStatement');
      found = { loop, start: ancestors[holder + 1].start };
    },
  });
  return found;
}

/**
 * QuickJS cannot compile a `yield` in the head of a for-of loop, and that is what `for (x of await y)` becomes. So
 * what such a loop runs over is computed just before it. Its body stays on the same lines.
 */
function hoistYields(module: string): string {
  if (!/\bof\b/.test(module) || !module.includes('yield')) return module;
  let code = module;
  for (let count = 0, affected; (affected = firstAffected(code)); count++) {
    const { start, loop } = affected;
    const name = `__subject${count}`;
    const subject = code.slice(loop.right.start, loop.right.end);
    const rewritten = code.slice(start, loop.right.start) + name + code.slice(loop.right.end, loop.end);
    code = `${code.slice(0, start)}{ const ${name} = (${subject}); ${rewritten} }${code.slice(loop.end)}`;
  }
  return code;
}

/** Renames esbuild's own helper, so that `__async` means the faster one of inside/promise.ts. */
export function withoutHelper(module: string): string {
  return module.replace(/\bvar __async(?= ?= ?\(__this,)/, 'var __spare');
}

export function forSandbox(module: string): string {
  return hoistYields(withoutHelper(module));
}
