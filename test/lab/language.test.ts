import fc from 'fast-check';
import { expect, test } from 'vitest';
import { StepError } from '../../src/feature/command.ts';
import { FEATURES } from '../../src/lab/features.ts';
import { complete } from '../../src/lab/language/complete.ts';
import { mismatch } from '../../src/lab/expect/mismatch.ts';
import { grammarOf } from '../../src/lab/language/grammar.ts';
import { languageOf } from '../../src/lab/language/language.ts';
import { parseStep } from '../../src/lab/language/parse.ts';
import { matchNames, typedStep } from '../../src/lab/language/words.ts';
import { labOf } from '../support/lab.ts';
import { chain } from '../support/networks.ts';
import { seeded } from '../support/seeds.ts';

const commands = FEATURES.flatMap((feature) => feature.commands ?? []);

test.each([
  ['r1: sh ip route', 'show route'],
  ['r1: sh ip ro', 'show route'],
  ['a: iperf -c b', 'iperf'],
  ['r1:SHOW  Route', 'show route'],
  ['wait conv', 'wait converged'],
  ['wait 10 s', 'wait DURATION'],
  ['link a-b dow', 'link NAME down|up'],
  ['"*": ping -c3 bob &', 'ping'],
])('`%s` is %s', (line, usage) => {
  expect(parseStep(line, languageOf(FEATURES)).command.usage).toContain(usage);
});

test('every command is reached by its own usage', () => {
  for (const command of commands) {
    const { slots, options } = grammarOf(command);
    const words = slots.filter(({ optional }) => !optional).map(({ keywords }) => keywords[0] ?? '0');
    const required = options.filter(({ optional }) => !optional).map(({ name }) => `${name} 0`);
    const line = `${command.on === 'node' ? 'a: ' : ''}${[...words, ...required].join(' ')}`;
    expect(parseStep(line, languageOf(FEATURES)).command.usage).toBe(command.usage);
  }
});

test.each([
  ['crash a', /did you mean `node a crash`/],
  ['a: pnig b', /did you mean `ping`/],
  ['a: show ruote', /did you mean `show route`/],
  ['ping b', /runs on a node/],
  ['a: wait 1s', /is a lab command/],
  ['a: ping', /TARGET is missing\. Usage: ping/],
  ['a: ping -x b', /no option `-x`\. Usage/],
  ['alice ping b', /write `alice: ping b`/],
  ['a: ping b -c', /-c needs a value/],
  ['a: ping b c', /`c` is not expected/],
  ['node a res', /could be restart or resume/],
  ['link a-b dwon', /Usage: link NAME down\|up/],
  ['a: set x "y', /never closed/],
])('`%s` is refused', (line, message) => {
  expect(() => parseStep(line, languageOf(FEATURES))).toThrow(message);
});

test('no line makes the parser throw anything but a StepError', () => {
  const word = fc.oneof(
    fc.constantFrom(...commands.flatMap(({ usage }) => usage.split(' '))),
    fc.string(),
    fc.constant('a:'),
  );
  const property = fc.property(fc.array(word), (words) => {
    try {
      parseStep(words.join(' '), languageOf(FEATURES));
    } catch (error) {
      expect(error).toBeInstanceOf(StepError);
    }
  });
  fc.assert(property, seeded(300));
});

test('globs agree with regular expressions', () => {
  const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  const property = fc.property(text('a', 'b', '*', '?'), text('a', 'b'), (glob, name) => {
    const pattern = new RegExp(`^${glob.replaceAll('*', '.*').replaceAll('?', '.')}$`);
    expect(matchNames(glob, [name]).length > 0).toBe(pattern.test(name));
  });
  fc.assert(property, seeded(1000));
});

test.each([
  [{ a: 1 }, { a: 1, b: 2 }, true],
  [{ a: 1 }, { b: 1 }, false],
  [{ a: '>= 3' }, { a: 3 }, true],
  [{ a: '> 1 < 3' }, { a: 3 }, false],
  [{ a: '>= 3' }, { a: null }, false],
  [{ a: 42 }, { a: '42' }, true],
  [{ a: null }, {}, true],
  [[1, 3], [3, 2, 1], true],
  [[1, 4], [3, 2, 1], false],
  [[], [1], false],
  [{ not: [{ a: 1 }] }, [{ a: 2 }, { a: 1 }], false],
  [{ not: { a: 1 } }, [{ a: 2 }, { a: 1 }], false],
  [{ not: { a: 3 } }, [{ a: 2 }], true],
  [{ contains: 'ell' }, 'hello', true],
  [{ length: '< 2' }, [1, 2], false],
  [{ length: 5 }, { length: 5 }, true],
  [{ constructor: 1 }, {}, false],
])('expect %j against %j holds: %s', (expected, actual, holds) => {
  expect(mismatch(expected, actual) === undefined).toBe(holds);
});

test('a failed expect points at a slip in it', () => {
  expect(mismatch({ recieved: 1 }, { sent: 1, received: 1 })).toContain('did you mean `received`?');
  expect(mismatch({ rtt: '< 1' }, { rtt: 2 })).toBe('rtt: expected "< 1", got 2');
});

test('completion offers nodes, keywords, segments and options', () => {
  const { world } = labOf(chain());
  const offered = (line: string) => complete(line, world)[0];
  expect(offered('ali')).toEqual(['alice:']);
  expect(offered('alice: show ro')).toContain('route');
  expect(offered('link ho')).toEqual(['home']);
  expect(offered('link home ')).toEqual(['down', 'set', 'up']);
  expect(offered('alice: ping -c 3 b')).toEqual(['bob']);
  expect(offered('alice: why --t')).toEqual(['--tcp']);
});

test.each([
  ['  a: ping b &   # while it runs', 'a: ping b &'],
  ['#note', ''],
  ['a: put k "x # y" # z', 'a: put k "x # y"'],
  ['a: put k #1', 'a: put k #1'],
])('the step typed as `%s` is `%s`', (line, step) => {
  expect(typedStep(line)).toBe(step);
});

test.each([
  [`say She said "hi", and 'bye'.`, `She said "hi", and 'bye'.`],
  [`say "Hello" is sent [first --at once, 'til then`, `"Hello" is sent [first --at once, 'til then`],
  ['say "All of it, in quotes"', 'All of it, in quotes'],
])('%s', async (step, text) => {
  expect(await labOf('hosts: [a]').result(step)).toBe(text);
});
