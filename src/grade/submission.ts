// Which of a student's files may differ from the starter's.
import { createRequire } from 'node:module';
import { LAB_CONF } from '../dialects/kathara/folder.ts';
import { readLabConf } from '../dialects/kathara/lab-conf.ts';
import { matchNames } from '../lab/language/words.ts';
import { refusal } from '../text/problem.ts';
import { parseYaml } from '../topology/yaml/yaml.ts';
import type { Assignment } from './assignment.ts';
import { PROGRAM_FILE } from './changes.ts';
import type { Files } from './folders.ts';
import { refuseForbidden } from './forbidden.ts';
import { ANSWERS_FILE } from './questions.ts';

export function isEditable({ files }: Assignment, name: string): boolean {
  return name === ANSWERS_FILE || files.some((glob) => matchNames(glob, [name]).length > 0);
}

/** The ports and options of each device, in whatever order and spelling they are written. */
function wiringOf(text: string): string {
  const { devices, problems } = readLabConf(text, LAB_CONF);
  const facts = [...devices.values()].flatMap(({ name, ports, options }) => [
    ...Array.from(ports, ([number, { domain, mac }]) => `${name} ${number} ${domain} ${mac}`),
    ...[...options].flatMap(([option, values]) => values.map(({ value }) => `${name} ${option} ${value}`)),
  ]);
  return [...facts.sort(), problems.some(({ severity }) => severity === 'error')].join('\n');
}

/** What is left of a file without all that an editor's formatter may change. Throws if it cannot be parsed. */
function meaningOf(name: string, text: string): string {
  if (name === LAB_CONF) return wiringOf(text);
  if (/\.(?:ya?ml|json)$/.test(name)) return JSON.stringify(parseYaml(text, name).data);
  if (!PROGRAM_FILE.test(name))
    return text
      .replace(/^[ \t]*#.*/gm, '')
      .replace(/\s+/g, ' ')
      .trim();
  const { transformSync } = createRequire(import.meta.url)('esbuild') as typeof import('esbuild');
  const { code } = transformSync(text, {
    loader: 'ts',
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: 'none',
  });
  // Some formatters also sort the imports.
  const imports = /import[^;"]*"[^"]*";/g;
  const sorted = (code.match(imports) ?? []).map((line) => line.split(/[{,}]/).sort().join()).sort();
  return sorted.join('') + code.replace(imports, '');
}

function saysTheSame(name: string, text: string, original: string): boolean {
  try {
    return meaningOf(name, text) === meaningOf(name, original);
  } catch {
    return false;
  }
}

/**
 * The starter with the student's files over it. Throws an InputError for a change to a file that is not theirs.
 * What may change in a topology is for `refuseChanges` to say.
 */
export function admit(assignment: Assignment, submitted: Files): Files {
  const { starter, shapes } = assignment;
  const files = new Map(starter);
  for (const [name, text] of submitted) {
    const original = starter.get(name);
    if (text.trimEnd() === original?.trimEnd()) continue;
    if (shapes.has(name) || isEditable(assignment, name)) files.set(name, text);
    else if (original === undefined || !saysTheSame(name, text, original))
      throw refusal(name, 'this lab does not let you change this file');
  }
  refuseForbidden(assignment.forbidden, files);
  return files;
}
