// Each checker catches an algorithm that lacks its property: a weaker choice, or a deliberately broken program.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, labOf } from '../support/lab.ts';
import { check, network, started } from './support.ts';

async function violation(lab: Awaited<ReturnType<typeof started>>, property: string, ...steps: string[]) {
  await lab.run(...steps);
  expect(lab.failures).toEqual([]);
  return (await check(lab, property)).violations[0]?.reason;
}

const LOAD = 'workload group --ops 40 --think 3ms';

test.each([
  ['reliable', { delivery: 'best-effort', order: 'none' }, { delivery: 'reliable' }, 'has not delivered'],
  ['fifo', { order: 'none' }, { order: 'fifo' }, 'which was sent first'],
  ['causal', { order: 'fifo' }, { order: 'causal' }, 'which happened before it'],
  ['total', { order: 'causal' }, { order: 'agreed' }, 'the other way round'],
  ['barriers', { order: 'causal' }, { order: 'sync' }, 'the other way round'],
])('%s tells %o from %o', async (property, weak, strong, words) => {
  const run = async (group: object) =>
    violation(await started(group, { loss: '5%' }), property, `${LOAD} --barriers 20%`);
  expect(await run(weak)).toContain(words);
  expect(await run(strong)).toBeUndefined();
});

test('causal follows a chain through a member whose message never arrives', async () => {
  const lab = await started({ delivery: 'reliable', order: 'none' });
  const steps = ['partition a c,d,e', 'partition b e', 'a: group send one', 'wait 50ms', 'b: group send two'];
  await lab.run(...steps, 'wait 50ms', 'c: group send three', 'wait 50ms');
  expect(
    await violation(lab, 'causal', ...['b', 'c', 'd'].map((name) => `node ${name} crash`), 'heal', 'wait 3s'),
  ).toBe('e delivered "three" from c before "one" from a, which happened before it');
});

test.each([
  ['reliable', 'b delivered "last" from a, but c has not'],
  ['atomic', undefined],
  ['virtual-synchrony', undefined],
])('a sender crashes half way through, with %s delivery', async (delivery, reason) => {
  const steps = ['partition a c,d,e', 'a: group send last', 'wait 50ms', 'node a crash', 'wait 6s'];
  const found = await violation(await started({ delivery }), 'atomic', ...steps);
  expect(found).toEqual(reason && expect.stringMatching(reason));
});

/** Best-effort fan-out, in one fixed view, with a flaw written into it. */
function broken({ start = '', deliver = "host.emit('deliver', message)", members = 'members' }, group = {}) {
  const program = `
    import { Messenger } from 'hoplab/host';
    export default (host, { members }) => {
      host.emit('view', { id: '1', members: ${members} });
      ${start};
      const deliver = (message, from) => { ${deliver}; };
      const messenger = new Messenger(host, { port: 9, transport: 'udp', receive: deliver });
      const multicast = (message) => {
        messenger.sendAll(members.filter((name) => name !== host.name), message);
        deliver(message, host.name);
      };
      return { multicast, take: multicast };
    };`;
  const file = join(folderWith({ 'member.js': program }), 'network.yaml');
  return labOf(network({ members: ['a', 'c'], program: 'member.js', ...group }), { file });
}

const VIEWS = { delivery: 'virtual-synchrony' };
const SEND = ['a: group send hi', 'wait 1s'];
const DELIVER = "host.emit('deliver', message)";

test('integrity catches a repeat, an altered text and nonsense', async () => {
  expect(await violation(broken({ deliver: `${DELIVER}; ${DELIVER}` }), 'integrity', ...SEND)).toContain(
    'twice',
  );
  const altered = "host.emit('deliver', { ...message, text: 'ho' }); host.emit('deliver', null)";
  expect(await violation(broken({ deliver: altered }), 'integrity', ...SEND)).toContain('no one sent');
});

test('views catches members that disagree on who is in one', async () => {
  expect(await violation(broken({ members: '[host.name]' }, VIEWS), 'views', ...SEND)).toContain('elsewhere');
});

test('synchrony catches a view change without a flush', async () => {
  const start = "host.after(500, () => host.emit('view', { id: '2', members }))";
  expect(await violation(broken({ start }, VIEWS), 'synchrony', 'partition a c', ...SEND)).toBe(
    'a delivered "hi" from a between views 1 and 2, but c did not',
  );
  expect(await violation(broken({ start }, VIEWS), 'synchrony', 'wait 499ms', ...SEND)).toContain(
    'in view 2, another in 1',
  );
});

test('topics catches a member that is told of everything', async () => {
  const lab = broken({ deliver: `${DELIVER}; host.emit('notify', message)` });
  expect(await violation(lab, 'topics', 'a: group publish news hi')).toContain('without having subscribed');
});

test('queues catches takers that do not wait for their turn', async () => {
  const deliver = `${DELIVER};
    if (message.kind === 'put') items.push(message);
    const item = message.kind === 'take' && items.shift();
    if (item && from === host.name) host.emit('took', item)`;
  const lab = broken({ start: 'const items = []', deliver }, { order: 'sequencer' });
  const steps = ['a: group put jobs one', 'wait 1s', 'a,c: group take jobs'];
  expect(await violation(lab, 'queues', ...steps)).toBe('"one" from a was taken by both a and c');
});

test('a check with nothing to judge is no pass', async () => {
  const lab = await started({});
  await expect(lab.result('check group')).rejects.toThrow('nothing has been sent');
  await lab.run('a: group send hi');
  await expect(lab.result('check group barriers')).rejects.toThrow('nothing has happened');
  await expect(lab.result('check group casual')).rejects.toThrow('did you mean `causal`');
});
