import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => {
  const sweep = mode === 'sweep';
  const shared = {
    isolate: false,
    experimental: { viteModuleRunner: false, nodeLoader: false },
    execArgv: ['--import', fileURLToPath(new URL('test/support/register.js', import.meta.url))],
    testTimeout: sweep ? 3_600_000 : 120_000,
    hookTimeout: 120_000,
    env: { HOPLAB_SWEEP: sweep ? '1' : '' },
  };
  return {
    test: {
      globalSetup: ['test/support/build.ts'],
      maxWorkers: '100%',
      projects: [
        { test: { ...shared, name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/interop/**', 'test/labs/**'] } },
        { test: { ...shared, name: 'labs', include: ['test/labs/**/*.test.ts'] } },
        { test: { ...shared, name: 'interop', include: ['test/interop/**/*.test.ts'] } },
      ],
    },
  };
});
