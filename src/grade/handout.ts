// What `hoplab init` gives a student.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { FEATURES } from '../lab/features.ts';
import { Lab } from '../lab/lab.ts';
import { captureFrames } from '../net/capture.ts';
import { packagePath } from '../text/package.ts';
import { InputError, refusal } from '../text/problem.ts';
import { jsonSchema } from '../topology/yaml/json-schema.ts';
import { assignmentOf } from './assignment.ts';
import { PROGRAM_FILE } from './changes.ts';
import { MAIN_TOPOLOGY } from './checks.ts';
import { type Files, readLines } from './folders.ts';
import { STUDENT_FILE } from './handin/wanted.ts';
import { ANSWERS_FILE, answerSheet } from './questions.ts';
import type { LabSource } from './source.ts';
import { render, variantFor } from './variants.ts';
import { Workspace } from './workspace.ts';

const SCHEMA_FILE = '.hoplab/schema.json';
const TYPES_FOLDER = '.hoplab/types';
const LIBRARIES = { 'hoplab/host': 'host/index.d.ts', 'hoplab/dns': 'host/dns.d.ts' };

const TSCONFIG = {
  compilerOptions: {
    target: 'ES2023',
    lib: ['ES2023'],
    types: [],
    module: 'ESNext',
    moduleResolution: 'Bundler',
    allowImportingTsExtensions: true,
    strict: true,
    skipLibCheck: true,
    noEmit: true,
    paths: Object.fromEntries(
      Object.entries(LIBRARIES).map(([name, file]) => [name, [`./${TYPES_FOLDER}/${file}`]]),
    ),
  },
};

/** The declarations of what a program may import, and of all that those import. */
function declarations(): Files {
  if (!existsSync(packagePath('dist/types')))
    throw new InputError('this checkout has no type declarations yet. Run `npm run build:types`.');
  const files = new Map<string, string>();
  const wanted = new Set(Object.values(LIBRARIES));
  for (const name of wanted) {
    const text = readLines(packagePath('dist/types', name));
    files.set(`${TYPES_FOLDER}/${name}`, text);
    for (const [, path] of text.matchAll(/(?:from |import\()['"](\.[^'"]+)\.ts['"]/g))
      wanted.add(posix.join(posix.dirname(name), `${path}.d.ts`));
  }
  return files;
}

/** The starter and the text, set up for an editor. Nothing is read from solution/ or wrong/. */
export function handoutOf(source: LabSource, student: string | undefined): Files {
  const variant = variantFor(source.draws, student);
  const assignment = assignmentOf(source, variant);
  // The network that makes a capture would give the answers away.
  const nothing = { starter: new Map<string, string>(), shapes: new Map<string, never>() };
  const { starter, shapes } = assignment.capture === undefined ? assignment : nothing;
  const files = new Map([
    ['README.md', render(readLines(join(source.folder, 'README.md')), variant)],
    ...starter,
  ]);
  for (const name of shapes.keys()) {
    const schema = posix.relative(posix.dirname(name), SCHEMA_FILE);
    files.set(name, `# yaml-language-server: $schema=${schema}\n${starter.get(name)}`);
  }
  const sheet = answerSheet(assignment.checks);
  if (sheet !== undefined && !files.has(ANSWERS_FILE)) files.set(ANSWERS_FILE, sheet);
  if (student !== undefined) files.set(STUDENT_FILE, `${student}\n`);
  if (shapes.size > 0) files.set(SCHEMA_FILE, JSON.stringify(jsonSchema(FEATURES)));
  if (![...starter.keys()].some((name) => PROGRAM_FILE.test(name))) return files;
  return new Map([
    ['tsconfig.json', `${JSON.stringify(TSCONFIG, undefined, 2)}\n`],
    ...files,
    ...declarations(),
  ]);
}

/** Every frame of the starter's script, by the capture's name. It is empty for a lab that gives out no capture. */
export async function capturesOf(
  source: LabSource,
  student: string | undefined,
): Promise<Map<string, Uint8Array>> {
  const { capture, starter } = assignmentOf(source, variantFor(source.draws, student));
  if (capture === undefined) return new Map();
  const blocks: Uint8Array[] = [];
  const workspace = new Workspace(starter);
  try {
    const lab = new Lab(workspace.plan(MAIN_TOPOLOGY), {
      writeFiles: false,
      watch: ({ network, segments, scope }) =>
        captureFrames(network, segments.values(), scope, (bytes) => blocks.push(bytes)),
    });
    const failed = (await lab.runScript()).find(({ ok }) => !ok);
    lab.close();
    if (failed)
      throw refusal(
        source.folder,
        `the step \`${failed.command}\` of the starter's script failed: ${failed.error}`,
      );
  } finally {
    workspace.close();
  }
  return new Map([[capture, Buffer.concat(blocks)]]);
}
