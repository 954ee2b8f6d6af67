import { describe, expect, test } from 'vitest';
import { joinGroup } from '../../src/apps/coordination/group/member/group.ts';
import { app } from '../../src/feature/app.ts';
import type { Host } from '../../src/host/index.ts';
import { labOf, runOk } from '../support/lab.ts';
import { check, MEMBERS, network, orderAt, started } from './support.ts';

const N = MEMBERS.length;

async function counts(group: object, ...steps: string[]) {
  const lab = await started({ delivery: 'reliable', ...group });
  await runOk(
    lab,
    [...steps, 'wait 150ms', 'check group'].map((line) => ({ line })),
  );
  const { types, nodes } = await lab.result<any>('show messages group');
  const [{ feedback }] = await lab.result<any>('show group');
  return { ...Object.fromEntries(types.map(({ type, messages }) => [type, messages])), nodes, feedback };
}

describe('message counts equal theory', () => {
  test.each([
    ['unicast', N - 1, N - 1],
    ['coordinator', N - 1, 1],
    ['hierarchy', N - 1, 1],
    ['ip-multicast', 1, 1],
  ])('%s sends %i in all, and %i from the sender', async (dissemination, data, own) => {
    const { nodes, ...types } = await counts({ dissemination, delivery: 'best-effort' }, 'e: group send hi');
    expect(types).toEqual({ data, feedback: 0 });
    expect(nodes).toContainEqual(expect.objectContaining({ node: 'e', sent: own }));
  });

  test.each([
    ['causal', N - 1],
    ['sequencer', 2 * (N - 1)],
    ['agreed', 3 * (N - 1)],
  ])('%s order takes %i', async (order, data) => {
    expect(await counts({ order }, 'e: group send hi')).toMatchObject({ data });
  });

  test('a barrier takes a mark from each to each', async () => {
    expect(await counts({ order: 'sync' }, 'e: group sync')).toMatchObject({ data: N * (N - 1) });
  });

  const burst = Array<string>(3).fill('a: group send hi');
  test.each([
    ['stop-and-wait', 3 * (N - 1)],
    ['pipelined', 3 * (N - 1)],
    ['cumulative', N - 1],
    ['negative', 0],
  ])('with %s acknowledgements, three messages bring the sender %i', async (acks, feedback) => {
    expect(await counts({ acks }, ...burst)).toMatchObject({ data: 3 * (N - 1), feedback });
  });

  test('piggybacked acknowledgements ride on replies', async () => {
    const steps = [...burst, 'wait 30ms', 'b,c,d: group send reply'];
    expect(await counts({ acks: 'piggybacked' }, ...steps)).toMatchObject({ feedback: 1 });
  });

  test('a lost last message costs one negative acknowledgement', async () => {
    const steps = ['partition a e', 'a: group send hi', 'wait 50ms', 'heal', 'wait 200ms'];
    expect(await counts({ acks: 'negative' }, ...steps)).toMatchObject({ data: N, feedback: 1 });
  });
});

test('a dead member blocks a sender that stops and waits, but not one that pipelines', async () => {
  for (const [acks, order] of [
    ['stop-and-wait', 'one'],
    ['pipelined', 'one, two'],
  ]) {
    const lab = await started({ delivery: 'reliable', acks });
    await lab.run('node e crash', 'a: group send one', 'a: group send two', 'wait 5s');
    expect(await orderAt(lab, 'b')).toBe(order);
  }
});

test('a hierarchy may be written out', async () => {
  const coordinators = { c: ['a', 'e', 'd'], a: ['b'] };
  const { nodes } = await counts(
    { dissemination: 'hierarchy', delivery: 'best-effort', coordinators },
    'b: group send hi',
  );
  expect(Object.fromEntries(nodes.map(({ node, sent }) => [node, sent]))).toEqual({
    a: 1,
    b: 1,
    c: 2,
    d: 0,
    e: 0,
  });
});

test('an atomic group survives the crash of all, and of a sender that had reached no one', async () => {
  const lab = await started({ order: 'sequencer' });
  await lab.run('c: group send one', 'wait 1s', 'partition b a,c,d,e', 'b: group send two', 'wait 10ms');
  await lab.run(
    ...MEMBERS.map((name) => `node ${name} crash`),
    'heal',
    ...MEMBERS.map((name) => `node ${name} restart`),
  );
  await lab.run('wait 5s', 'c: group send three', 'wait 1s');
  for (const name of MEMBERS) expect(await orderAt(lab, name)).toBe('one, two, three');
  expect(await check(lab)).toMatchObject({ verdict: 'valid' });
});

test('members join and leave, and deliver only what is sent while they are in', async () => {
  const lab = await started({ delivery: 'virtual-synchrony', order: 'sequencer', standby: ['e'] });
  await expect(lab.result('e: group send early')).rejects.toThrow('`group join` on it first');
  await lab.run(
    'a: group send one',
    'e: group join',
    'wait 2s',
    'a: group send two',
    'a: group leave',
    'wait 2s',
  );
  await lab.run('e: group send three', 'wait 1s');
  expect(await orderAt(lab, 'a')).toBe('one, two');
  expect(await orderAt(lab, 'e')).toBe('two, three');
  const { views } = await lab.result<any>('b: show views');
  expect(views.map(({ members }) => members.join(''))).toEqual(['abcd', 'abcde', 'bcde']);
  expect(await lab.result('show group')).toMatchObject([{ role: 'out' }, { role: 'sequencer' }, {}, {}, {}]);
  expect(await check(lab)).toMatchObject({ verdict: 'valid' });
});

test('only an open group hears outsiders', async () => {
  await expect((await started({})).result('x: group send hi')).rejects.toThrow('the group is closed');
  const lab = await started({ open: true });
  await lab.run('x: group send hi --via c', 'workload group --on x --ops 2');
  expect(await orderAt(lab, 'e')).toBe('hi, x.1, x.2');
  expect(await check(lab)).toMatchObject({ verdict: 'valid' });
});

test('a subscription covers the topics under it', async () => {
  const lab = await started({});
  await lab.run(
    'b: group subscribe news',
    ...['news/sport', 'newsletter'].map((topic) => `a: group publish ${topic} hi`),
  );
  await lab.run('wait 1s', 'b: group unsubscribe news', 'a: group publish news late', 'wait 1s');
  expect(await lab.result('b: show topics')).toEqual([{ topic: 'news/sport', publisher: 'a', text: 'hi' }]);
  expect(await lab.result('c: show topics')).toEqual([]);
  expect(await check(lab)).toMatchObject({ properties: { topics: true } });
});

test('each item of a queue goes to one of those who ask at once', async () => {
  const lab = await started({ order: 'agreed' }, { loss: '5%' });
  await lab.run(...['one', 'two', 'three'].map((text) => `a: group put jobs ${text}`), 'wait 3s');
  expect(await lab.result('e: show queues')).toEqual([
    { queue: 'jobs', waiting: ['one', 'two', 'three'], taken: [] },
  ]);
  const items = (await lab.run('*: group take jobs')).map(({ result }) => String((result as any).item));
  expect(items.toSorted()).toEqual(['null', 'null', 'one', 'three', 'two']);
  expect(await check(lab)).toMatchObject({ properties: { queues: true } });
  await expect((await started({})).result('a: group take jobs')).rejects.toThrow('needs `order: sequencer`');
});

test.each(['reliable', 'atomic', 'virtual-synchrony'])(
  'a %s group whose setting is changed and changed back hears nothing of the old one',
  async (delivery) => {
    const lab = await started({ delivery });
    await lab.run('a: group send first', 'wait 1s', 'a: group send in-flight', 'wait 3ms');
    await lab.run('set systems group order none', 'set systems group order fifo', 'wait converged');
    await lab.run('a: group send one', 'a: group send two', 'link one set delay=3ms', 'a: group send three');
    await lab.run('wait 2s');
    expect(await orderAt(lab, 'e')).toBe('one, two, three');
    expect(await check(lab)).toMatchObject({ verdict: 'valid' });
  },
);

test.each(['reliable', 'atomic'])(
  '%s delivery stalls after a wipe, but no program fails',
  async (delivery) => {
    const lab = await started({ delivery, order: 'agreed' });
    await lab.run('b: group send one', 'wait 1s', 'node b wipe', 'node b restart', 'workload group --ops 20');
    expect(await check(lab)).toMatchObject({ properties: { integrity: true, reliable: false } });
    expect(lab.failures).toEqual([]);
  },
);

test('the library refuses a message that is too long, and goes on', async () => {
  const delivered: string[] = [];
  const program = (host: Host) => {
    const group = joinGroup<string>(
      host,
      { members: ['a', 'c'], order: 'sequencer' },
      { deliver: (text) => delivered.push(text) },
    );
    expect(() => group.multicast('x'.repeat(70_000))).toThrow('at most 32768 bytes');
    group.multicast(host.name);
  };
  const deploy = ({ name }) => (name === 'a' || name === 'c' ? { settings: {} } : undefined);
  const features = [{ name: 'user', protocols: [app({ name: 'user', program, deploy })] }];
  await runOk(labOf({ ...network({}), systems: {} }, { features }), ['wait 1s']);
  expect(delivered.toSorted()).toEqual(['a', 'a', 'c', 'c']);
});

test('compare runs each choice of a layer', async () => {
  const lab = labOf(network({ delivery: 'reliable' }));
  expect(await lab.result('compare group order fifo sequencer --ops 20 --think 2ms')).toMatchObject([
    { order: 'fifo', broken: expect.arrayContaining(['total']) },
    { order: 'sequencer', broken: [] },
  ]);
  expect(await lab.result('compare group acks negative --ops 5')).toMatchObject([{ feedback: 0 }]);
});

test.each([
  [{ coordinators: { a: ['b', 'c'], d: ['e'] } }, 'd is not under a'],
  [{ coordinators: { a: ['b', 'c', 'd', 'e'], b: ['c'] } }, 'c is under more than one'],
  [{ coordinators: { a: ['b'], b: ['a'] } }, 'must be at the top'],
  [{ standby: ['x'] }, 'x must be among the members'],
  [{ address: '10.0.0.1' }, 'expected a multicast address'],
])('%o is refused', (group, words) => {
  expect(() => labOf(network(group))).toThrow(words);
});
