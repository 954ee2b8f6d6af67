// Keeps what libraries do on loading out of every command's start-up. The source imports them as usual.
import { readFile } from 'node:fs/promises';
import type { Plugin } from 'esbuild';

/** Slow to load, and of no use to most runs. */
const RARELY_USED = /^(fflate|node:child_process|node:crypto|node:zlib)$/;
const STAND_IN = 'stand-in';

/** Puts a module of getters in the place of each. A bundle reads an import where it is used, so that loads it. */
export const loadOnFirstUse: Plugin = {
  name: 'load on first use',
  setup(build) {
    build.onResolve({ filter: RARELY_USED }, ({ path, namespace }) =>
      namespace === STAND_IN ? undefined : { path, namespace: STAND_IN },
    );
    build.onLoad({ filter: /./, namespace: STAND_IN }, async ({ path }) => {
      const names = Object.keys((await import(path)) as object).filter((name) => name !== 'default');
      const getters = names.map((name) => `get ${name}() { return load().${name}; }`);
      const contents = `let loaded;
        const load = () => (loaded ??= require('${path}'));
        module.exports = { ${getters.join(', ')} };`;
      return { contents, resolveDir: '.' };
    });
  },
};

/** ip-num parses its well-known ranges, such as `IPv6.LOOPBACK_RANGE`, on loading. This waits until one is read. */
export const parseRangesOnUse: Plugin = {
  name: 'parse ranges on use',
  setup(build) {
    build.onLoad({ filter: /ip-num.dist.src.IPNumber\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replaceAll(
        /^(IPv[46])\.(\w+_RANGES?) = ([^;]+);/gm,
        "Object.defineProperty($1, '$2', { get: () => $3 });",
      ),
    }));
  },
};
