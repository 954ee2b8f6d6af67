import { expect, test } from 'vitest';
import { resultOf } from '../../src/lab/help/results.ts';
import { labCommand } from '../../src/feature/command.ts';
import { FEATURES } from '../../src/lab/features.ts';
import { entriesOf, isCalled } from '../../src/lab/help/entries.ts';
import { RELATED, TOPICS } from '../../src/lab/help/topics.ts';
import { Lab } from '../../src/lab/lab.ts';
import { languageOf } from '../../src/lab/language/language.ts';
import { parseStep } from '../../src/lab/language/parse.ts';

const ENTRIES = entriesOf(FEATURES);

async function help(line: string, lab = Lab.load('hello')) {
  const [answer] = await lab.run(line);
  return answer.error ?? answer.text();
}

test('every command has an example, which parses as that command', () => {
  expect(ENTRIES.filter(({ example }) => example === undefined).map(({ usage }) => usage)).toEqual([]);
  for (const { name, usage, example } of ENTRIES) {
    const { command } = parseStep(example!, languageOf(FEATURES));
    const isProgram = usage.endsWith(' ...');
    const parsed = command.on === 'node' ? `NODE: ${command.usage}` : command.usage;
    // A Linux program is reached through the shell, or through hoplab's own command of its name.
    if (isProgram)
      expect(
        example!.split(' ').some((word) => name.split('|').includes(word)),
        example,
      ).toBe(true);
    else expect(parsed, example).toBe(usage);
  }
});

test('the topics fit one screen, and hold every built-in feature', async () => {
  const lines = (await help('help')).split('\n');
  // The step's own line and the next prompt take two more, and `run` indents by two.
  expect(lines.length).toBeLessThanOrEqual(22);
  expect(lines.filter((line) => line.length > 78)).toEqual([]);
  expect(new Set(ENTRIES.map(({ topic }) => topic))).toEqual(new Set(TOPICS.map(({ name }) => name)));
  const names = FEATURES.map(({ name }) => name);
  expect(TOPICS.flatMap(({ features }) => features).filter((name) => !names.includes(name))).toEqual([]);
});

test('it finds a topic, a feature, a command or a word, and suggests what was meant', async () => {
  expect(await help('help faults')).toContain('> link west-east down');
  expect(await help('help OSPF')).toContain('> r1: show ospf neighbors');
  expect((await help('help show route')).match(/^\S/gm)).toHaveLength(1);
  expect(await help('help throughput')).toContain('iperf');
  expect(await help('help ospg')).toContain('did you mean `ospf`');
  expect(await help('alice: help')).not.toContain('routing');
});

test("a feature of one's own is a topic", async () => {
  const commands = [labCommand({ usage: 'show mirror', summary: 'a look', run: () => 1 })];
  const lab = Lab.load('hello', { features: [{ name: 'mirror', commands }] });
  expect(await help('help', lab)).toMatch(/mirror +show mirror$/);
});

test('a subject has the commands that serve it, whatever their names', async () => {
  expect(await help('help tcp')).toMatch(/^compare tcp[^]*^NODE: iperf [^]*^NODE: ss /m);
  const names = Object.values(RELATED).flatMap((list) => list.split(', '));
  expect(names.filter((name) => !ENTRIES.some((entry) => isCalled(entry, name)))).toEqual([]);
});

test("a command that is asked for by name has its result's keys, with their comments", async () => {
  const lab = Lab.load('hello');
  const [{ result }] = await lab.run('alice: ping -c 1 bob');
  const text = await help('help ping');
  expect([...text.matchAll(/^ {6}(\w+)/gm)].map(([, key]) => key)).toEqual(Object.keys(result));
  expect(text).toMatch(/rtts +a list of numbers\. In milliseconds\./);
  expect(await help('help probes')).not.toContain('Its result');
  expect(await help('help heal')).not.toContain('Its result');
  expect(await help('help db insert')).toContain('affected');
  expect(await help('help db insert')).not.toContain('semiSync');
});

test("it shows a topology's key, with defaults as one would write them", async () => {
  const election = await help('help key election');
  expect(election).toContain('under the top-level `systems`');
  expect(election).toMatch(/members +a list of nodes' names\. Required\./);
  expect(election).toMatch(/algorithm +one of bully, ring, chang-roberts\. By default bully\./);
  expect(election).toMatch(/heartbeat +a time with its unit.* By default 500ms\./);
  expect(await help('help election')).toContain('`help key election`');
  expect(await help('help burstLoss')).toMatch(/start +a probability/);
  expect(await help('help key bgp')).toMatch(/neighbors .* with the keys of `groups`/);
  expect(await help('help key routers')).toBe(await help('help keys'));
  expect(await help('help lans')).toBe(await help('help keys'));
  expect(await help('help key opsf')).toContain('did you mean `ospf`');
});

test('every key can be put into words', async () => {
  const lab = Lab.load('hello');
  const { places } = await lab.result('help keys');
  for (const name of new Set<string>(places.flatMap(({ names }) => names)))
    expect(await help(`help key ${name}`, lab), name).toMatch(
      /^(?![^]*(any value|undefined|"\|"))(The key|Type)/,
    );
});

test("only what a node's program makes up has no keys in the help", () => {
  const vague = FEATURES.flatMap(({ commands = [] }) => commands).filter((command) =>
    resultOf(command)?.holds.includes('--json'),
  );
  expect(vague.map(({ usage }) => usage)).toEqual([
    'group subscribe|unsubscribe TOPIC',
    'group join|leave',
    'show lock',
  ]);
});
