// Turns a program that was written for Node, with all that it requires or imports, into one script for QuickJS.
import { createRequire } from 'node:module';
import { basename, dirname, posix, resolve } from 'node:path';
import type * as Esbuild from 'esbuild';
import { isInside, MEBIBYTE, readText } from '../text/files.ts';
import { InputError, type Problem, refusal } from '../text/problem.ts';
import { type CompiledProgram, problemOf } from './compile.ts';
import { forSandbox } from './lower-async.ts';
import { BUILT_IN_NAMES, SCRIPT_PATH } from './node/names.ts';

const SCRIPT = 'hoplab/script';
const MAX_SOURCE_BYTES = 8 * MEBIBYTE;
const USE_NATIVE = 'To run it in Node itself, add --native, or `native: true` in a topology';

/** What esbuild adds to the end of a bundle: the entry's exports, and the source map. */
const EXPORTS =
  /^export (?:default (.*;)|\{[^}]*\};)\n(?=(?:\/\*! Bundled license[^]*)?\/\/# sourceMappingURL)/m;

export function isScript(file: string): boolean {
  return /\.[cm]?[jt]s$/i.test(file);
}

function aliases(): Record<string, string> {
  const stub = (name: string): string =>
    `data:text/javascript,module.exports=process.getBuiltinModule("${name}")`;
  return Object.fromEntries(
    BUILT_IN_NAMES.flatMap((name) => [name, `node:${name}`].map((each) => [each, stub(name)])),
  );
}

function bundle(
  esbuild: typeof Esbuild,
  path: string,
): Esbuild.BuildResult<{ write: false; metafile: true }> {
  // Only in the entry is `require.main === module` true.
  const contents = readText(path, MAX_SOURCE_BYTES)
    .replace(/^#!/, '//')
    .replace(/\brequire\.main\b/g, 'module');
  return esbuild.buildSync({
    stdin: {
      contents,
      loader: /ts$/i.test(path) ? 'ts' : 'js',
      resolveDir: dirname(path),
      sourcefile: basename(path),
    },
    absWorkingDir: dirname(path),
    bundle: true,
    platform: 'node',
    // The one format that allows `await` at the top level.
    format: 'esm',
    target: 'es2023',
    alias: aliases(),
    define: {
      __dirname: '"/"',
      __filename: `"${SCRIPT_PATH}"`,
      'import.meta': JSON.stringify({
        url: `file://${SCRIPT_PATH}`,
        filename: SCRIPT_PATH,
        dirname: '/',
        main: true,
      }),
    },
    tsconfigRaw: {},
    metafile: true,
    sourcemap: 'inline',
    sourcesContent: false,
    write: false,
    logLevel: 'silent',
  });
}

/** It runs as a function, so not in strict mode, as CommonJS does not. See inside/promise.ts for `async`. */
function asFunction(esbuild: typeof Esbuild, bundled: string): Esbuild.TransformResult {
  const body = bundled.replace(EXPORTS, '$1\n');
  return esbuild.transformSync(`globalThis.program = async function () { ${body}\n}`, {
    target: 'es2023',
    supported: { 'async-await': false },
    sourcemap: 'external',
    sourcesContent: false,
  });
}

interface Source {
  /** How messages name a file, given its path from the folder. */
  fileOf(name: string): string;
  mayRead(name: string): boolean;
}

function badImports({ inputs }: Esbuild.Metafile, source: Source): Problem[] {
  const own = Object.entries(inputs).filter(([name]) => source.mayRead(name));
  return own.flatMap(([name, { imports }]) =>
    imports.flatMap(({ path, external, original = path }): Problem[] => {
      const file = source.fileOf(name);
      // An import that only gave types has been dropped, and esbuild calls it external.
      if (
        external &&
        process.getBuiltinModule(path) &&
        !BUILT_IN_NAMES.some((each) => path.replace('node:', '') === each)
      )
        return [{ severity: 'error', file, message: `the sandbox has no \`${path}\`. ${USE_NATIVE}.` }];
      if (external || source.mayRead(path)) return [];
      return [{ severity: 'error', file, message: `Could not resolve "${original}"` }];
    }),
  );
}

/** `path` is real, and `written` is how messages name it. A `confined` program may import only from its own folder. */
export function compileScript(path: string, written: string, confined: boolean): CompiledProgram {
  // Loaded here, since most runs have no program to compile.
  const esbuild = createRequire(import.meta.url)('esbuild') as typeof Esbuild;
  const folder = dirname(path);
  const source: Source = {
    fileOf: (name) => posix.join(posix.dirname(written), name),
    mayRead: (name) => !confined || name.startsWith('<data:') || isInside(folder, resolve(folder, name)),
  };
  try {
    const { outputFiles, metafile } = bundle(esbuild, path);
    const problems = badImports(metafile, source);
    if (problems.length > 0) throw new InputError(problems);
    const { code, map } = asFunction(esbuild, outputFiles[0].text);
    const module = { code: forSandbox(code), sourceMap: map, imports: new Map<string, string>() };
    return { entry: SCRIPT, modules: new Map([[SCRIPT, module]]), isScript: true };
  } catch (error) {
    if (!(error instanceof Error && 'errors' in error)) throw error;
    const { errors } = error as Esbuild.BuildFailure;
    const nameOf = ({ location }: Esbuild.Message): string => location?.file ?? basename(path);
    if (!errors.map(nameOf).every((name) => source.mayRead(name)))
      throw refusal(written, 'a program may import only the files in its own folder');
    throw new InputError(errors.map((each) => problemOf(source.fileOf(nameOf(each)), each)));
  }
}
