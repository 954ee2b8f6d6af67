// Lets Node itself load the TypeScript. Under Vite's module runner, which reaches each import through a getter,
// the tests take about a third longer.
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { transform } from 'esbuild';

const { compilerOptions } = JSON.parse(
  await readFile(new URL('../../tsconfig.json', import.meta.url), 'utf8'),
);

/** So that an example program, run natively, shares its classes with the source. */
export function resolve(specifier, context, next) {
  if (specifier !== 'hoplab/host') return next(specifier, context);
  return { url: new URL('../../src/host/index.ts', import.meta.url).href, shortCircuit: true };
}

export async function load(url, context, next) {
  const file = url.startsWith('file:') ? fileURLToPath(url) : '';
  if (!file.endsWith('.ts')) return next(url, context);
  const options = {
    loader: 'ts',
    target: 'node20',
    sourcemap: 'inline',
    sourcesContent: false,
    sourcefile: file,
    tsconfigRaw: { compilerOptions },
  };
  const { code } = await transform(await readFile(file, 'utf8'), options);
  return { format: 'module', source: code, shortCircuit: true };
}
