import { describe, expect, test } from 'vitest';
import { labOf, runOk } from '../support/lab.ts';
import { plainHosts } from '../support/networks.ts';
import { seeds } from '../support/seeds.ts';
import { drawn, names, sites } from './sites.ts';

const ALGORITHMS = ['bully', 'ring', 'chang-roberts'];
const voting = (algorithm: string, count: number, more = {}) =>
  sites(names(count), { election: { algorithm, members: names(count), ...more } });

test.for([2, 6])('one initiator among %i costs what theory says', async (count) => {
  const cost = async (algorithm: string, caller: number) => {
    const [, { result }] = await runOk(voting(algorithm, count), ['wait elected', `m${caller}: elect`]);
    expect(result).toMatchObject({ leader: `m${count}`, quiet: true });
    return (result as { messages: number }).messages;
  };
  expect(await cost('chang-roberts', 1)).toBe(3 * count - 1);
  expect(await cost('chang-roberts', count)).toBe(2 * count);
  expect(await cost('ring', 1)).toBe(2 * count);
  expect(await cost('bully', count)).toBe(count - 1);
  // Each challenges all above it and is answered; the leader also tells each challenger that it leads.
  expect(await cost('bully', 1)).toBe(count * (count - 1) + count - 1);
});

test.for(ALGORITHMS)('%s follows crashes, recoveries and partitions', async (algorithm) => {
  await runOk(voting(algorithm, 5, { ids: { m2: 90, m4: 70 } }), [
    { line: 'wait elected', expect: { leader: 'm2' } },
    'node m2 crash',
    'node m3 crash',
    { line: 'wait elected', expect: { leader: 'm4' } },
    'node m2 restart',
    { line: 'wait elected', expect: { leader: 'm2' } },
    'partition m1,m2 m4,m5',
    'wait elected',
    { line: 'check election', expect: { verdict: 'invalid', splitBrain: true, leaders: ['m2', 'm4'] } },
    'heal',
    'wait elected',
    { line: 'check election', expect: { verdict: 'valid', leader: 'm2' } },
  ]);
});

test.for(ALGORITHMS)('%s elects a lone member', async (algorithm) => {
  await runOk(voting(algorithm, 1), [{ line: 'wait elected', expect: { leader: 'm1', quiet: true } }]);
});

test('many bullies do not overflow the queues, which would cost a second election', async () => {
  const members = names(24);
  const lan = (index: number) => ({
    queue: 24,
    members: ['core', ...members.filter((_, at) => at % 4 === index)],
  });
  const lab = labOf({
    routers: { core: {} },
    hosts: plainHosts(members),
    lans: Object.fromEntries([0, 1, 2, 3].map((index) => [`lan${index}`, lan(index)])),
    systems: { election: { members } },
  });
  await runOk(lab, [
    'wait 5s',
    'node m24 crash',
    { line: 'wait elected', expect: { leader: 'm23', latency: '< 3000' } },
  ]);
});

test('IDs that clash are refused', () => {
  expect(() => voting('bully', 3, { ids: { m1: 3 } })).toThrow('m1 and m3 both have the ID 3');
});

describe('the checker catches', () => {
  test.for([
    ['members that each name themselves', 'host.name', { agreement: false }],
    ['agreement on the wrong member', 'members[0]', { agreement: true, highest: false }],
    ['members that never decide', 'undefined', { agreement: false }],
  ] as const)('%s', async ([, leader, properties]) => {
    const program = `export default (host, { members }) => host.emit('leader', ${leader});`;
    const lab = sites(names(3), { election: { members: names(3), program: 'own.ts' } }, { program });
    await runOk(lab, [
      'wait elected',
      { line: 'check election', expect: { verdict: 'invalid', properties } },
    ]);
  });
});

test.for(ALGORITHMS.flatMap((name) => seeds(2, 1000).map((seed) => [name, seed] as const)))(
  '%s agrees on the highest living member once any faults have ended (seed %i)',
  async ([algorithm, seed]) => {
    const { random, members, options } = drawn(seed);
    await runOk(sites(members, { election: { algorithm, members } }, options), [
      'chaos 15s --every 1500ms',
      `node ${random.pick(members)} crash`,
      { line: 'wait elected', expect: { quiet: true } },
      'check election',
    ]);
  },
);
