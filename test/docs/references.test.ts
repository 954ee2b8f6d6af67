// What the manual mentions must exist: pages, headings, files, steps, subcommands and options.
import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';
import { bundledLabs } from '../../src/grade/catalogue.ts';
import { FEATURES } from '../../src/lab/features.ts';
import { answer } from '../../src/lab/help/answer.ts';
import { entriesOf } from '../../src/lab/help/entries.ts';
import { grammarOf } from '../../src/lab/language/grammar.ts';
import { languageOf } from '../../src/lab/language/language.ts';
import { parseStep } from '../../src/lab/language/parse.ts';
import { packagePath } from '../../src/text/package.ts';
import { messageOf } from '../../src/text/words.ts';
import { bundledTopologies } from '../../src/topology/bundled.ts';
import { codeSpans, PAGES, readPage } from './pages.ts';

const COMMANDS = FEATURES.flatMap(({ commands = [] }) => commands);
const FIRST_WORDS = new Set(COMMANDS.flatMap((command) => grammarOf(command).slots[0].keywords));
/** Command lines, and a cause of aborts that happens to start as a step does. */
const NOT_STEPS = /^(hoplab|npm|\.ci|lock timeout)\b/;
const SUBCOMMANDS = createProgram().commands;

function anchorsOf(path: string): string[] {
  const headings = [...readPage(path).prose.matchAll(/^#+ (.*)/gm)];
  return headings.map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function leadsSomewhere(link: string, from: string): boolean {
  const [file, anchor] = link.split('#');
  const path = file ? posix.join(posix.dirname(from), file) : from;
  return existsSync(packagePath(path)) && (anchor === undefined || anchorsOf(path).includes(anchor));
}

function brokenLinksOf({ path, prose }: { path: string; prose: string }): string[] {
  const links = [...prose.matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link);
  return links.filter((link) => !leadsSomewhere(link, path));
}

/** The lines that a usage stands for: with and without what is optional, and with each choice. */
function linesOf(usage: string): string[] {
  const choice = /[\w-]+(?:\|[\w-]+)+/.exec(usage)?.[0];
  if (choice) return choice.split('|').flatMap((word) => linesOf(usage.replace(choice, word)));
  const line = usage.replaceAll('...', '');
  return [line.replace(/\[[^\]]*\]/g, ''), line.replace(/[[\]]/g, '')];
}

/** Prose may leave out the node, and may name a command without the arguments that it needs. */
function stepFault(line: string): string | undefined {
  try {
    parseStep(line, languageOf(FEATURES));
    return undefined;
  } catch (error) {
    const message = messageOf(error);
    if (message.includes('runs on a node')) return stepFault(`NODE: ${line}`);
    const words = `${line.replace(/^\S+: /, '').trim()} `;
    const isName = COMMANDS.some(({ usage }) => linesOf(usage)[0].startsWith(words));
    return isName || message.includes(' is missing.') || message.includes(' needs a value.')
      ? undefined
      : message;
  }
}

/** Spans that start as a command does, and all in the first column of a table of steps. */
function stepsOf(prose: string): string[] {
  const tables = prose.match(/^\| (Step|Command|On a server) \|.*\n(\|.*\n)+/gm) ?? [];
  const listed = tables.flatMap((table) => table.match(/^\| (\\\||[^|])*/gm)!).flatMap(codeSpans);
  const mentioned = codeSpans(prose).filter(
    (span) => span.includes(' ') && FIRST_WORDS.has(span.replace(/^\S+: /, '').split(' ')[0]),
  );
  return [...new Set([...listed, ...mentioned])].filter((span) => !NOT_STEPS.test(span));
}

function invocationFault(line: string): string | undefined {
  const [, name, first = '', ...rest] = line.split(' ');
  const subcommand = SUBCOMMANDS.find((command) => command.name() === name);
  if (!subcommand) return name === '--help' ? undefined : 'no such subcommand';
  const { options } = subcommand.commands.find((command) => command.name() === first) ?? subcommand;
  const flags = ['--help', ...options.flatMap(({ short, long }) => [short, long])];
  const unknown = [first, ...rest].find((word) => /^--?[a-z]/.test(word) && !flags.includes(word));
  if (unknown) return `no option ${unknown}`;
  const kind = subcommand.registeredArguments[0]?.name();
  const bundled = name === 'import' ? undefined : { file: bundledTopologies, lab: bundledLabs }[kind]?.();
  return bundled && /^[a-z][a-z-]*$/.test(first) && !bundled.includes(first)
    ? 'it is not bundled'
    : undefined;
}

function faultsOf(lines: string[], judge: (line: string) => string | undefined): string[] {
  return lines.flatMap((line) => {
    const fault = judge(line);
    return fault === undefined ? [] : `${line}: ${fault}`;
  });
}

describe.each([...PAGES, readPage('README.md')])('$path', ({ path, prose, blocks }) => {
  test('its links and the files that it names exist', () => {
    expect(brokenLinksOf({ path, prose })).toEqual([]);
    const files = codeSpans(prose).filter((span) =>
      /^(src|test|labs|bench|scripts)\/[a-z\d/.-]*$/.test(span),
    );
    expect(files.filter((file) => !existsSync(packagePath(file)))).toEqual([]);
  });

  test('its steps parse', () => {
    expect(faultsOf([...new Set(stepsOf(prose).flatMap(linesOf))], stepFault)).toEqual([]);
  });

  test('its command lines have real subcommands, options, topologies and labs', () => {
    const shell = blocks.filter(({ language }) => language === 'sh').flatMap(({ text }) => text.split('\n'));
    const lines = [...codeSpans(prose), ...shell]
      .filter((line) => line.startsWith('hoplab '))
      .map((line) => line.replace(/ "[^"]*"| [|>#] .*|[[\]]/g, ''));
    expect(faultsOf(lines, invocationFault)).toEqual([]);
  });
});

test('docs/architecture.md names every layer, and only parts of the source that exist', () => {
  const source = readdirSync(packagePath('src'), { recursive: true, withFileTypes: true }).map(
    (entry) => pathToFileURL(join(entry.parentPath, entry.name, entry.isDirectory() ? '/' : '')).pathname,
  );
  const parts = codeSpans(readPage('docs/architecture.md').prose).filter((span) =>
    /^(?!src\/$).*(\/|\.ts)$/.test(span),
  );
  const exists = (part: string) =>
    existsSync(packagePath(part)) || source.some((path) => path.endsWith(`/${part}`));
  expect(parts.filter((part) => !exists(part))).toEqual([]);
  expect(parts).toEqual(expect.arrayContaining(readdirSync(packagePath('src')).map((layer) => `${layer}/`)));
});

test('each `help` that the manual points to has an answer', () => {
  const asked = PAGES.flatMap(({ prose }) => codeSpans(prose)).flatMap(
    (span) => /^help ([a-z][a-zA-Z -]*)$/.exec(span)?.[1] ?? [],
  );
  const entries = entriesOf(FEATURES);
  expect(asked).toContain('ospf');
  for (const words of asked.filter((each) => !/ [A-Z]/.test(each)))
    expect(() => answer([words], FEATURES, entries), words).not.toThrow();
});

test("the changelog's links lead somewhere", () => {
  expect(brokenLinksOf(readPage('CHANGELOG.md'))).toEqual([]);
});

test('docs/limits.md leads to each list of what is left out', () => {
  const { prose } = readPage('docs/limits.md');
  const lists = PAGES.filter(({ path }) => anchorsOf(path).includes('left-out'));
  expect(
    lists
      .map(({ path }) => `(${posix.relative('docs', path)}#left-out)`)
      .filter((link) => !prose.includes(link)),
  ).toEqual([]);
});

test('docs/README.md lists every page', () => {
  const { prose } = readPage('docs/README.md');
  const links = PAGES.map(({ path }) => `(${posix.relative('docs', path)})`);
  expect(links.filter((link) => !prose.includes(link))).toEqual(['(README.md)']);
});
