// Turns a user's file, and those that it imports, into modules that QuickJS can load.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, extname, join, posix, relative, sep } from 'node:path';
import type * as Esbuild from 'esbuild';
import { isInside, MEBIBYTE, readText } from '../text/files.ts';
import { InputError, type Problem, refusal } from '../text/problem.ts';
import { forSandbox } from './lower-async.ts';

/** What `hoplab/host` and `hoplab/dns` both are in the sandbox. */
export const LIBRARY = 'hoplab/host';
const LIBRARY_NAMES = [LIBRARY, 'hoplab/dns'];

const MAX_SOURCE_BYTES = MEBIBYTE;
const MAX_MODULES = 100;
const LOADERS: Record<string, Esbuild.Loader> = { '.ts': 'ts', '.mts': 'ts', '.js': 'js', '.mjs': 'js' };

interface Module {
  readonly code: string;
  readonly sourceMap: string;
  /** From what is written after `from` to a module's name. */
  readonly imports: ReadonlyMap<string, string>;
}

/** Plain data. A module's name is its path from the program's folder. */
export interface CompiledProgram {
  readonly entry: string;
  readonly modules: ReadonlyMap<string, Module>;
  /** Written for Node, and not for `hoplab/host`. Its one module is a bundle, and no ES module. */
  readonly isScript?: boolean;
}

interface Translation {
  readonly code: string;
  readonly sourceMap: string;
  readonly specifiers: readonly string[];
}

/** By their source, since a sweep or a lab's checks load the same files again and again. */
const translations = new Map<string, Translation>();
const TRANSLATIONS_KEPT = 200;

function translate(source: string, loader: Esbuild.Loader): Translation {
  const key = `${loader} ${source}`;
  const known = translations.get(key);
  if (known) return known;
  // Loaded here, since most runs have no program to compile.
  const esbuild = createRequire(import.meta.url)('esbuild') as typeof Esbuild;
  const { outputFiles, metafile } = esbuild.buildSync({
    stdin: { contents: source, loader },
    // With every import external, esbuild lists them and reads no file itself.
    bundle: true,
    external: ['*'],
    metafile: true,
    tsconfigRaw: {},
    format: 'esm',
    target: 'es2023',
    // See inside/promise.ts.
    supported: { 'async-await': false, 'top-level-await': false },
    sourcemap: 'external',
    sourcesContent: false,
    outfile: 'module.js',
    write: false,
    logLevel: 'silent',
  });
  const output = (extension: string): string =>
    outputFiles.find(({ path }) => path.endsWith(extension))!.text;
  const specifiers = metafile.outputs['module.js'].imports.map(({ path }) => path);
  const translation = { code: forSandbox(output('.js')), sourceMap: output('.map'), specifiers };
  if (translations.size >= TRANSLATIONS_KEPT) translations.clear();
  translations.set(key, translation);
  return translation;
}

export function problemOf(file: string, { text, location }: Esbuild.Message): Problem {
  const message = text.startsWith('Top-level await') ? '`await` may only be used inside a function' : text;
  return {
    severity: 'error',
    file,
    message,
    line: location?.line,
    column: location ? location.column + 1 : undefined,
  };
}

/** The real path of an import, which stays in the folder. Undefined if there is none there. */
function locate(folder: string, importer: string, specifier: string): string | undefined {
  const path = join(folder, dirname(importer), specifier);
  if (!isInside(folder, path)) return undefined;
  // TypeScript lets `./a` and `./a.js` both mean `a.ts`.
  const candidates = [path, path.replace(/\.(m?)js$/, '.$1ts'), `${path}.ts`, `${path}.js`];
  const found = candidates.find((each) => existsSync(each) && statSync(each).isFile());
  const real = found && realpathSync(found);
  return real !== undefined && isInside(folder, real) ? real : undefined;
}

/** `path` is real, and `written` is how messages name it. Throws an InputError with files and lines. */
export function compileProgram(path: string, written: string): CompiledProgram {
  const folder = dirname(path);
  const nameOf = (real: string): string => relative(folder, real).replaceAll(sep, '/');
  const entry = nameOf(path);
  const wanted = new Set([entry]);
  const modules = new Map<string, Module>();
  const problems: Problem[] = [];

  function compile(name: string, file: string): Module {
    const loader = LOADERS[extname(name).toLowerCase()];
    if (!loader) throw refusal(file, 'a program is a .ts or a .js file');
    const source = readText(join(folder, name), MAX_SOURCE_BYTES);
    const { code, sourceMap, specifiers } = translate(source, loader);
    const imports = new Map<string, string>();
    for (const specifier of specifiers) {
      const real = specifier.startsWith('.') ? locate(folder, name, specifier) : undefined;
      if (real !== undefined) wanted.add(nameOf(real));
      if (real !== undefined) imports.set(specifier, nameOf(real));
      else if (LIBRARY_NAMES.includes(specifier)) imports.set(specifier, LIBRARY);
      else problems.push(badImport(file, source, specifier));
    }
    return { code, sourceMap, imports };
  }

  for (const name of wanted) {
    const file = posix.join(posix.dirname(written), name);
    if (wanted.size > MAX_MODULES) throw refusal(file, `a program has at most ${MAX_MODULES} files`);
    try {
      modules.set(name, compile(name, file));
    } catch (error) {
      if (error instanceof InputError) problems.push(...error.problems.map((each) => ({ ...each, file })));
      else if (error instanceof Error && 'errors' in error)
        problems.push(...(error as Esbuild.BuildFailure).errors.map((each) => problemOf(file, each)));
      else throw error;
    }
  }
  if (problems.length > 0) throw new InputError(problems);
  return { entry, modules };
}

function badImport(file: string, source: string, specifier: string): Problem {
  const quoted = [`'${specifier}'`, `"${specifier}"`];
  const line = source.split('\n').findIndex((text) => quoted.some((each) => text.includes(each))) + 1;
  const message = `cannot import \`${specifier}\`: a program may import only ${LIBRARY_NAMES.join(', ')} and the files in its own folder`;
  return { severity: 'error', file, line: line || undefined, message };
}
