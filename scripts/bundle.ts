import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build as esbuild, type BuildOptions } from 'esbuild';
import { loadOnFirstUse, parseRangesOnUse } from './lazy-loading.ts';
import { withoutHelper } from '../src/sandbox/lower-async.ts';
import { writeResultShapes } from './result-shapes.ts';

/** Each becomes `dist/NAME.js`. A worker's file must be one of them. */
const ENTRIES: Record<string, string> = {
  index: 'src/lab/index.ts',
  'seed-worker': 'src/lab/chaos/worker.ts',
  'grade-worker': 'src/grade/worker.ts',
  'replay-worker': 'src/cli/grade/replay-worker.ts',
  host: 'src/host/index.ts',
  dns: 'src/host/dns.ts',
};

/** These find files beside their own, so they cannot be bundled. */
const EXTERNAL = ['blessed', 'esbuild', 'piscina', 'quickjs-emscripten-core', '@jitl/*'];

const COMMON: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: EXTERNAL,
  // Writes in the values of enums, and of the constants at the top of a file that imports nothing.
  minifySyntax: true,
  plugins: [loadOnFirstUse, parseRangesOnUse],
  logLevel: 'warning',
};

async function buildLibrary(): Promise<void> {
  await esbuild({
    ...COMMON,
    entryPoints: Object.fromEntries(Object.entries(ENTRIES).filter(([, file]) => existsSync(file))),
    outdir: 'dist',
    splitting: true,
    format: 'esm',
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
  });
}

/** The libraries that run in the sandbox. See src/sandbox/inside/promise.ts for why they have no async functions. */
async function buildGuest(): Promise<void> {
  await esbuild({
    entryPoints: { guest: 'src/sandbox/inside/main.ts', 'guest-node': 'src/sandbox/node/main.ts' },
    outdir: 'dist',
    bundle: true,
    format: 'esm',
    target: 'es2023',
    supported: { 'async-await': false },
    minifyWhitespace: true,
    lineLimit: 200,
    logLevel: 'warning',
  });
  for (const file of ['dist/guest.js', 'dist/guest-node.js'])
    writeFileSync(file, withoutHelper(readFileSync(file, 'utf8')));
}

/** What goes into the pages that hoplab writes. */
async function buildPages(): Promise<void> {
  await esbuild({
    entryPoints: {
      page: 'src/ui/html/browser/page.css',
      replay: 'src/ui/html/browser/main.tsx',
    },
    outdir: 'dist',
    bundle: true,
    minify: true,
    target: 'es2023',
    lineLimit: 200,
    logLevel: 'warning',
  });
}

/** One function in one file, as bin/start.js expects. */
async function buildCommandLine(): Promise<void> {
  await esbuild({
    ...COMMON,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/cli.cjs',
    format: 'cjs',
    minifyWhitespace: true,
    lineLimit: 200,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__filename', 'import.meta.dirname': '__dirname' },
    banner: { js: "(function (require, __filename, __dirname) { 'use strict';" },
    footer: { js: '})' },
  });
  // esbuild leaves regular expressions as they are, and Node reads pure ASCII several times as fast.
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const ascii = readFileSync('dist/cli.cjs', 'utf8').replace(/[\u0080-\uffff]/g, escape);
  // Each module is a method named by its path. With one name, V8 makes one hidden class for them all.
  writeFileSync('dist/cli.cjs', ascii.replace(/(?<=__esm\(\s*\{\s*)"[^"]+"/g, 'load'));
}

/** Bundles the source into dist/: loading the packages one by one would take six times as long. */
export async function build(): Promise<void> {
  const stale = existsSync('dist') ? readdirSync('dist').filter((name) => name !== 'types') : [];
  for (const name of stale) rmSync(join('dist', name), { recursive: true });
  await Promise.all([buildLibrary(), buildGuest(), buildPages(), buildCommandLine()]);
  writeResultShapes();
}
