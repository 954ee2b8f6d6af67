import fc from 'fast-check';
import { expect, test } from 'vitest';
import { labCommand } from '../../src/feature/command.ts';
import { labOf, runOk, step } from '../support/lab.ts';

const LAN = { hosts: ['alice', 'bob', 'carol'], lans: { lan: ['alice', 'bob', 'carol'] } };
const PING = 'alice: ping -c 1 bob';

async function faultOf(line: string, expected: unknown, ...before: string[]) {
  return (await labOf(LAN).run(...before, step(line, expected))).at(-1)!.error;
}

test.each([
  [PING, {}, 'holds for any result'],
  [PING, null, 'it is empty'],
  ['wait 1s', null, 'it is empty'],
  [PING, { not: { rtts: [{}] } }, 'holds for any result'],
  [PING, { recieved: null }, 'no key `recieved`; did you mean `received`?'],
  [PING, { not: { colour: 'red' } }, 'it has sent, received, rtts, errors'],
  [PING, { not: { reached: true } }, 'no key `reached`'],
  [PING, { received: { not: null } }, 'null does not fit'],
  [PING, { not: { received: 'none' } }, 'it is a number'],
  [PING, { not: { received: false } }, 'it is a number'],
  [PING, { not: { received: [0] } }, 'a list does not fit'],
  [PING, { not: { rtts: '> 5ms' } }, 'with no unit'],
  [PING, { not: { received: '> 1.2.3' } }, 'not a comparison'],
  [PING, { not: { errors: 0 } }, 'write `[]`'],
  [PING, { not: { errors: '> 0' } }, 'it is a list'],
  [PING, { received: { not: { contains: '0' } } }, '`contains` does not fit'],
  [PING, { errors: { not: { contains: '' } } }, 'takes some text'],
  [PING, { not: { received: { every: 0 } } }, '`every` does not fit'],
  [PING, { errors: { not: { lenght: 1 } } }, 'did you mean `length`?'],
  [PING, { received: '>= 0' }, 'holds for any count'],
  [PING, { received: '> -1' }, 'holds for any count'],
  [PING, { errors: { length: '!= -1' } }, 'holds for any count'],
  [PING, { not: { received: '< 0' } }, 'holds for no count'],
  [PING, { received: { not: 0.5 } }, 'holds for no count'],
  [PING, { not: { received: '> 1 < 2' } }, 'holds for no count'],
  [PING, { rtts: { not: ['> 5 < 3'] } }, 'holds for no number'],
  ['show drops', { not: { count: -1 } }, 'holds for no count'],
  [PING, { error: 'x', snet: 1 }, 'did you mean `sent`?'],
  ['alice: why bob', { not: { reached: 'yes' } }, 'it is true or false'],
  ['alice: why bob', { not: { lost: { reasn: 'ttl' } } }, 'did you mean `reason`?'],
  ['alice: show arp', { not: { adress: '10.0.1.1' } }, 'did you mean `address`?'],
  ['alice: show arp', { not: { state: 'reachble' } }, 'it is never "reachble"'],
  ['alice: show route', { not: { prefix: { inside: '10.0.0/8' } } }, 'takes a prefix'],
  ['pingall', { not: { unreachable: [{ form: 'alice' }] } }, 'did you mean `from`?'],
  ['pingall', { not: { matrix: { alise: { bob: true } } } }, 'did you mean `alice`?'],
  [`after 1s ${PING}`, { not: { recieved: 1 } }, 'did you mean `received`?'],
])('%s cannot expect %j', async (line, expected, message) => {
  expect(await faultOf(line, expected)).toContain(message);
});

test.each([
  ['alice: why bob', { lost: null }],
  [PING, { received: '> 0 < 2', rtts: '>= 0', not: { rtts: ['> 100 < 101'] } }],
  ['alice: show interfaces', { sent: '>= 0' }],
  ['alice: why bob', { not: { lost: { reason: { contains: 'ttl' } } } }],
  ['alice: show arp', { not: { address: '10.0.1.99' } }],
  ['alice: show route', { not: { nextHops: { via: '10.0.1.99' } } }],
  ['alice: show config', { not: { services: { http: true } }, gateway: null }],
  ['pingall alice bob', { matrix: { carol: null }, not: { unreachable: { from: 'alice' } } }],
  [PING, { error: null, received: '1', not: { error: 'crashed' } }],
  ['alice: ping nowhere', { error: 'nowhere' }],
])('%s may expect %j', async (line, expected) => {
  expect(await faultOf(line, expected)).toBeUndefined();
});

test('a flaw is refused before the run, with its line', () => {
  const yaml =
    'hosts: [a, b]\nlinks: [[a, b]]\nscript:\n  - a: ping b\n    expect: { not: { recieved: 0 } }\n';
  expect(() => labOf(yaml)).toThrow(/topology.yaml:4:\d+: expect: the result has no key `recieved`/);
});

test('neither `every` nor its denial holds of an empty list', async () => {
  for (const rtts of [{ every: '< 50' }, { not: { every: '> 50' } }])
    expect(await faultOf(PING, { rtts }, 'node bob crash')).toContain('at least one item');
});

test("a user's own result is checked by the keys that it has", async () => {
  const run = () => ({ leader: 'a', ready: true, k1: 1 });
  const features = [{ name: 'own', commands: [labCommand({ usage: 'db own', summary: '', run })] }];
  const lab = labOf(LAN, { features });
  const sound = [{ k2: null }, { not: { crashed: true } }];
  const flawed = [{ not: { laeder: 'b' } }, { Leader: null }, { not: { ready: 'yes' } }];
  const results = await lab.run(...[...sound, ...flawed].map((each) => step('db own', each)));
  expect(results.map(({ ok }) => ok)).toEqual([true, true, false, false, false]);
});

test('a node that is named is never skipped, and one that a glob matches is', async () => {
  const lab = labOf(LAN);
  await runOk(lab, ['node bob crash', '*: show arp']);
  for (const target of ['alice,bob', 'a*,bob'])
    expect((await lab.run(`${target}: show arp`)).map(({ error }) => error)).toEqual([
      undefined,
      'bob has crashed',
    ]);
});

/** Keys that lead into each result: through values that are there, lists that are empty and maps that are null. */
const PATHS: [string, string[]][] = [
  [PING, ['received']],
  [PING, ['errors', 'length']],
  ['alice: why bob', ['request', 'node']],
  ['alice: why bob', ['lost', 'reason', 'contains']],
  ['alice: show route', ['nextHops', 'every', 'via']],
  ['alice: show sockets', ['state']],
  ['show drops', ['reason']],
  ['pingall', ['unreachable', 'from']],
];

const WRAPPERS: ((inner: unknown) => unknown)[] = [
  (inner) => ({ not: inner }),
  (inner) => ({ every: inner }),
  (inner) => [inner],
];

function misspellings(key: string): string[] {
  const slips = Array.from(key).flatMap((letter, at) => {
    const [before, after] = [key.slice(0, at), key.slice(at + 1)];
    const swapped = before + after.slice(0, 1) + letter + after.slice(1);
    return [before + after, before + letter + letter + after, before + letter.toUpperCase() + after, swapped];
  });
  return slips.filter((slip) => slip !== key);
}

test('no expect with a misspelt key passes, whatever it is nested in', async () => {
  const lab = labOf(LAN);
  const wrappers = fc.array(fc.constantFrom(...WRAPPERS, WRAPPERS[0]), { maxLength: 2 });
  const property = fc.asyncProperty(
    fc.constantFrom(...PATHS),
    fc.tuple(fc.nat(), fc.nat()),
    fc.array(wrappers, { minLength: 4, maxLength: 4 }),
    fc.constantFrom(null, 0, 'x', true, '> 0', []),
    async ([line, path], [which, how], nesting, leaf) => {
      const slips = misspellings(path[which % path.length]);
      const keys = path.with(which % path.length, slips[how % slips.length]);
      const wrapped = (inner: unknown, depth: number) =>
        nesting[depth].reduce((all, wrap) => wrap(all), inner);
      const expected = keys.reduceRight(
        (inner, key, depth) => wrapped({ [key]: inner }, depth),
        wrapped(leaf, keys.length),
      );
      const [{ ok, error }] = await lab.run(step(line, expected));
      expect([ok, error]).toEqual([false, expect.stringMatching(/^expect: /)]);
    },
  );
  await fc.assert(property, { seed: 14, numRuns: 1000 });
});
