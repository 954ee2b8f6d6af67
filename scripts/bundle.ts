import { existsSync } from 'node:fs';
import { build as esbuild } from 'esbuild';

/** Each becomes `dist/NAME.js`. A worker's file must be one of them. */
const ENTRIES: Record<string, string> = {
  cli: 'src/cli/main.ts',
  index: 'src/lab/index.ts',
  'seed-worker': 'src/lab/chaos/worker.ts',
  host: 'src/host/index.ts',
};

/** These find files beside their own, so they cannot be bundled. */
const EXTERNAL = ['blessed', 'esbuild', 'piscina', 'quickjs-emscripten-core', '@jitl/*'];

/** Bundles the source into dist/: loading the packages one by one would take six times as long. */
export async function build(): Promise<void> {
  await esbuild({
    entryPoints: Object.fromEntries(Object.entries(ENTRIES).filter(([, file]) => existsSync(file))),
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: EXTERNAL,
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    logLevel: 'warning',
  });
}
