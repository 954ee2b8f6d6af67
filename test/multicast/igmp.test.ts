// The times are those of RFC 2236 §8.
import { expect, test } from 'vitest';
import { encodeIgmp, type GroupRecord, RECORD_TYPE } from '../../src/wire/igmp.ts';
import { labOf, runOk, step } from '../support/lab.ts';
import { GROUP, watch } from './watch.ts';

function office(igmp: object = {}, routers: object = { r1: { pim: true }, r2: { pim: true } }) {
  return labOf({
    routers,
    hosts: { a: {}, b: {}, c: {} },
    lans: { office: { subnet: '10.0.1.0/24', members: [...Object.keys(routers), 'a', 'b', 'c'], igmp } },
  });
}

const member = step('r*: show igmp', { groups: [{ group: GROUP }] });
const noMember = step('r*: show igmp', { groups: { not: [{ group: GROUP }] } });

test('the lowest address queries, and another takes over 255s after its last query', async () => {
  const lab = office();
  const seen = watch(lab);
  await runOk(lab, [
    'wait 200s',
    step('r2: show igmp', { interfaces: [{ isQuerier: false }] }),
    'node r1 crash',
    'wait 400s',
  ]);
  const queries = seen('query').map(({ node, time }) => `${node} ${time.toFixed(2)}`);
  expect(queries).toEqual(['r1 0.00', 'r2 0.00', 'r1 31.25', 'r1 156.25', 'r2 411.25', 'r2 536.25']);
});

test('one report answers for all the members of a LAN', async () => {
  const lab = office();
  await runOk(lab, [`?: multicast join ${GROUP}`, 'wait 100s']);
  const seen = watch(lab);
  await runOk(lab, ['wait 500s', member]);
  expect([seen('query').length, seen('report').length]).toEqual([4, 4]);
});

test('a leave is checked by two queries, and the group ends 2s later unless a member answers', async () => {
  const lab = office();
  await runOk(lab, [`a: multicast join ${GROUP}`, 'wait 50s', `b: multicast join ${GROUP}`, 'wait 20s']);
  await runOk(lab, [`b: multicast leave ${GROUP}`, 'wait 5s', member]);
  const seen = watch(lab);
  await runOk(lab, [`a: multicast leave ${GROUP}`, 'wait 1.9s', member, 'wait 0.2s', noMember]);
  expect(seen(`query: ${GROUP}`).map(({ node }) => node)).toEqual(['r1', 'r1']);
});

test('a member that crashes is forgotten 260s after its last report, and `wait converged` waits for that', async () => {
  const lab = office();
  const seen = watch(lab);
  await runOk(lab, [`a: multicast join ${GROUP}`, 'wait 60s', 'node a crash', 'wait converged', noMember]);
  expect(lab.stats.virtualSeconds - seen('report').at(-1)!.time).toBeCloseTo(260, 0);
});

test('version 3 reports join and leave', async () => {
  const lab = office();
  const { output } = lab.world.node('a').kernel!;
  const report = (type: GroupRecord['type']) =>
    output.send(
      0xe0000016,
      2,
      encodeIgmp({ type: 'reportV3', records: [{ type, group: 0xef010101, sources: [] }] }),
    );
  report(RECORD_TYPE.toExclude);
  await runOk(lab, ['wait 5s', member]);
  report(RECORD_TYPE.toInclude);
  await runOk(lab, ['wait 3s', noMember]);
});

async function framesAt(lab: ReturnType<typeof office>, node: string) {
  const [port] = lab.world.segment('office').ports.filter((each) => each.node === node);
  const before = port.receivedFrames;
  await runOk(lab, [`b: multicast count --reset ${GROUP}`, `a: multicast send -c 100 -i 1ms ${GROUP}`]);
  await runOk(lab, [step(`b: multicast count ${GROUP}`, { received: 100, duplicates: 0 })]);
  return Math.floor((port.receivedFrames - before) / 100) * 100;
}

test('a snooping switch spares other hosts but not routers, and can be switched live', async () => {
  const lab = office({ snooping: true });
  await runOk(lab, [
    `b: multicast join ${GROUP}`,
    'wait 600s',
    step('show snooping', [{ members: ['b'], routers: ['r1', 'r2'] }]),
  ]);
  expect([await framesAt(lab, 'c'), await framesAt(lab, 'r2')]).toEqual([0, 100]);
  await runOk(lab, ['r1: set pim hello 10s']);
  expect(await framesAt(lab, 'c')).toBe(0);
  await runOk(lab, ['link office set igmp.snooping=false']);
  expect(await framesAt(lab, 'c')).toBe(100);
});

test('without a querier a snooping switch floods, and validation says so', async () => {
  const lab = office({ snooping: true }, {});
  expect(lab.world.plan.warnings[0].message).toContain('nothing queries');
  await runOk(lab, [`b: multicast join ${GROUP}`, 'wait 600s']);
  expect(await framesAt(lab, 'c')).toBe(100);
});

test('count tells of duplicates and of gaps', async () => {
  const lab = office();
  await runOk(
    lab,
    [
      `b: multicast join ${GROUP}`,
      'link office set duplicate=100%',
      `a: multicast send -c 10 -i 1 ${GROUP} &`,
    ].concat(['wait 2.5s', 'link office set loss=100%', 'wait 3s', 'link office set loss=0', 'wait jobs']),
  );
  expect(await lab.result(`b: multicast count ${GROUP}`)).toMatchObject({
    received: 7,
    duplicates: 7,
    missing: 3,
  });
});

test.for([
  ['a: multicast join 10.0.0.1', 'not a multicast group'],
  [`a: multicast leave ${GROUP}`, 'was not joined'],
  [`a: multicast join -I ofice ${GROUP}`, 'did you mean `office`?'],
  ['a: show mroute', 'does not run PIM'],
])('%s is refused', async ([line, cause]) => {
  await expect(office().result(line)).rejects.toThrow(cause);
});

test('`why` sends a question about a group to `multicast why`', async () => {
  const [{ error }] = await labOf({ hosts: { a: {}, b: {} }, links: [['a', 'b']] }).run('a: why 239.1.1.1');
  expect(error).toContain('multicast why 239.1.1.1');
});
