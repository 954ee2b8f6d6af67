// The keys `startup` and `files`, and what a boot does with them.
import { posix } from 'node:path';
import { type Edit, formatOrigin, type Origin, setRow, type Table } from '../../feature/config.ts';
import { type Path, valueAt } from '../../feature/document.ts';
import { type Field, listOf, mapOf, Refusal, scalar } from '../../feature/fields.ts';
import type { NodePlan, Plan } from '../../feature/plan.ts';
import { local, setting } from '../../feature/setting.ts';
import { FILES, lineAfter } from '../../feature/tables/files.ts';
import { LEFT_OUT, type Skip, SKIPPED } from '../../feature/utility.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import type { Nanos } from '../../sim/time.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { discard } from './context.ts';
import { processesOn } from './jobs.ts';
import { Source } from './language/source.ts';
import { LONGEST_STARTUP, MAX_TEXT } from './limits.ts';
import { loginState, runScript } from './run.ts';

function content(expected: string): Field<string> {
  const tooLong = new Refusal(`it has at most ${MAX_TEXT} characters`);
  return scalar(expected, (text) => (text.length > MAX_TEXT ? tooLong : text), {
    type: ['string', 'number', 'boolean'],
  });
}

const lines = (): Field<string[]> => listOf(content('lines of shell, as text'));

function filePath(): Field<string> {
  return scalar("a file's path, such as /etc/hosts", (path) =>
    /[^/.]$/.test(path) ? posix.resolve('/', path) : undefined,
  );
}

export const SHARED_STARTUP = setting(
  'top',
  'startup',
  'shell commands that every node runs first when it boots',
  lines,
);
export const STARTUP = local(setting('node', 'startup', 'shell commands that it runs when it boots', lines));
export const NODE_FILES = local(
  setting('node', 'files', 'its text files, by their paths', () =>
    mapOf(filePath(), content("the file's text")),
  ),
);

const SCRIPTS = ['shared', 'own'] as const;

/** The items of a node's two scripts, with keys such as `own 0`. A row's origin is that of its first line. */
const STARTUP_LINES: Table<{ readonly text: string }> = { name: 'startup' };

export function compileStartup(node: NodePlan, plan: Plan): Edit[] {
  const items = (script: string, texts: readonly string[] = [], path: Path): Edit[] =>
    texts.map((text, index) => {
      const isList = Array.isArray(valueAt(plan.document, path));
      return setRow(
        STARTUP_LINES,
        `${script} ${index}`,
        { text },
        plan.originOf(isList ? [...path, index] : path),
      );
    });
  const edits = [
    ...items('shared', SHARED_STARTUP.of(plan), SHARED_STARTUP.pathIn(plan)),
    ...items('own', STARTUP.of(node), STARTUP.pathIn(node)),
  ];
  const files = NODE_FILES.of(node);
  if (!files) return edits;
  const written = Object.keys(valueAt(plan.document, NODE_FILES.pathIn(node)) ?? {});
  const keys = new Map(written.map((key) => [posix.resolve('/', key), key]));
  for (const [path, text] of files)
    edits.push(
      setRow(
        FILES,
        path,
        { text: text.replaceAll('\r\n', '\n') },
        plan.originOf(NODE_FILES.pathIn(node, keys.get(path) ?? path)),
      ),
    );
  return edits;
}

/** The items of a list make one script, so that a loop may span several. */
function sourceOf({ config, name }: LiveNode, script: string): Source | undefined {
  const texts: string[] = [];
  /** For each line: where its item was written, and the line of the script at which that item begins. */
  const itemOf: { origin: Origin; firstLine: number }[] = [];
  for (;;) {
    const key = `${script} ${texts.length}`;
    const text = config.row(STARTUP_LINES, key)?.text;
    if (text === undefined) break;
    const firstLine = itemOf.length + 1;
    const origin = config.originOf(STARTUP_LINES, key, 'text') ?? {
      file: `${name}.startup`,
      line: firstLine,
    };
    texts.push(text);
    for (const _ of text.split(/\r\n?|\n/)) itemOf.push({ origin, firstLine });
  }
  if (texts.length === 0) return undefined;
  return new Source(texts.join('\n'), (line) => {
    const { origin, firstLine } = itemOf[line - 1];
    return lineAfter(origin, line - firstLine + 1);
  });
}

const boots = new WeakMap<Kernel, { readonly began: Nanos; running: boolean }>();
const MOST_WARNINGS = 1000;

export function runStartup(node: LiveNode, world: World): void {
  if (node.config.rows(STARTUP_LINES).size === 0) return;
  const kernel = node.kernel!;
  const boot = { began: world.sim.now, running: true };
  boots.set(kernel, boot);
  const told = new Set<string>();
  function report(skip: Skip): void {
    const text = `${formatOrigin(skip.origin)} ${skip.message}`;
    if (!told.has(text) && told.size < MOST_WARNINGS)
      kernel.emit(skip.kind === 'harmless' ? LEFT_OUT : SKIPPED, skip);
    told.add(text);
  }
  const { scope } = kernel;
  void scope.sleep(0).then(async () => {
    for (const source of SCRIPTS.map((script) => sourceOf(node, script))) {
      const outputs = { 1: discard, 2: discard };
      if (source && scope.open)
        await runScript(source, { world, node, scope, state: loginState(node), outputs, report });
    }
    boot.running = false;
  });
}

export function isStartingUp({ kernel }: LiveNode): boolean {
  return kernel !== undefined && boots.get(kernel)?.running === true;
}

/** For `wait converged`. Of its jobs only those count that sleep, since a server never ends. */
export function awaitedStartup({ kernel }: LiveNode, world: World): string | undefined {
  const boot = kernel && boots.get(kernel);
  if (!boot || world.sim.now - boot.began >= LONGEST_STARTUP) return undefined;
  const commands = processesOn(kernel)
    .filter(({ typed, isJob }) => !typed && !isJob)
    .map(({ command }) => command);
  const sleeps = commands.some((command) => /^sleep [\d.]/.test(command));
  const rests = commands.some((command) => /^(sleep inf|tail .*-[fF])/.test(command));
  return sleeps || (boot.running && !rests) ? 'its startup is running' : undefined;
}
