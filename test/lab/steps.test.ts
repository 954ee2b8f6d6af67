import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Lab, labCommand, SECOND } from '../../src/lab/index.ts';
import { trySeed } from '../../src/lab/chaos/shrink.ts';
import { folderWith, labOf, runOk } from '../support/lab.ts';
import { chain } from '../support/networks.ts';
import { seeds } from '../support/seeds.ts';

const pings = (from: string, to: string, received: number) => ({
  line: `${from}: ping -c 1 ${to}`,
  expect: { received },
});

test('a background step reports when it ends, and the script waits for it', async () => {
  const results = await runOk(labOf(chain()), ['alice: ping -c 3 bob &', 'wait 1s']);
  expect(results.map(({ command, time }) => [command, Math.floor(time)])).toEqual([
    ['wait 1s', 1],
    ['ping -c 3 bob &', 2],
  ]);
});

test('within retries until the expectation holds, or its time is up', async () => {
  const lab = labOf(chain());
  const step = { line: 'r1: show route', expect: [{ prefix: '10.0.2.0/24' }] };
  const results = await lab.runScript([
    'link r1-r2 down',
    'after 5s link r1-r2 up &',
    { ...step, within: 2 * SECOND },
    { ...step, within: 60 * SECOND },
  ]);
  const shows = results.filter(({ node }) => node === 'r1');
  expect(shows.map(({ ok, time }) => [ok, Math.floor(time)])).toEqual([
    [false, 2],
    [true, 5],
  ]);
});

test('a crash fails the running command; a glob skips the node; a restart brings it back', async () => {
  const lab = labOf(chain());
  const results = await lab.runScript([
    'alice: ping -c 9 bob &',
    'wait 1s',
    'node alice crash',
    'alice: show arp',
    '*: show arp',
  ]);
  expect(results.filter(({ ok }) => !ok).map(({ error }) => error)).toEqual([
    'alice crashed',
    'alice has crashed',
  ]);
  expect(results.slice(-4).map(({ node }) => node)).toEqual(['r1', 'r2', 'carol', 'bob']);
  await runOk(lab, ['node alice restart', { line: 'alice: show arp', expect: [] }, pings('alice', 'bob', 1)]);
});

test('partitions cut both ways or one, spare other nodes, and heal', async () => {
  const drops = (node: string, expected: unknown) => ({ line: `${node}: show drops`, expect: expected });
  await runOk(labOf(chain()), [
    'partition alice -> bob',
    pings('alice', 'bob', 0),
    pings('carol', 'bob', 1),
    pings('bob', 'alice', 0),
    drops('bob', [{ reason: 'partition', count: 2 }]),
    drops('alice', []),
    'partition alice bob,carol',
    pings('bob', 'alice', 0),
    drops('alice', [{ reason: 'partition' }]),
    pings('bob', 'carol', 1),
    'heal',
    pings('alice', 'bob', 1),
  ]);
});

test('a refused change leaves the configuration as it was', async () => {
  const lab = labOf(chain());
  const before = await lab.result('show config');
  await runOk(lab, [
    { line: 'r1: set loopbak 1.1.1.1', expect: { error: 'did you mean `loopback`' } },
    { line: 'link r1-r2 set delay=5', expect: { error: 'with its unit' } },
    { line: 'link home set members=[r1]', expect: { error: 'cannot change while the lab runs' } },
    { line: 'r1: unset loopback', expect: { error: 'is not set' } },
  ]);
  expect(await lab.result('show config')).toEqual(before);
});

test('what save writes comes up as the same network, and overwrites nothing', async () => {
  const folder = folderWith({ 'taken.yaml': 'mine' });
  const lab = labOf(chain());
  await runOk(lab, [
    'r1: set routes 8.0.0.0/8 [10.0.0.2, 10.0.1.11]',
    'link r2-r1 set delay=20 ms loss=1%',
    `save "${join(folder, 'new.yaml')}"`,
    { line: `save "${join(folder, 'taken.yaml')}"`, expect: { error: 'exists' } },
  ]);
  const again = Lab.load(join(folder, 'new.yaml'));
  for (const line of ['show config', 'r1: show route'])
    expect(await again.result(line)).toEqual(await lab.result(line));
  expect(readFileSync(join(folder, 'taken.yaml'), 'utf8')).toBe('mine');
});

test('a command that can never end fails instead of hanging', async () => {
  const stuck = labCommand({ usage: 'stall', summary: '', run: () => new Promise(() => {}) });
  const [result] = await labOf(chain(), { features: [{ name: 'stall', commands: [stuck] }] }).run('stall');
  expect(result).toMatchObject({ ok: false, error: 'it was cut short' });
});

test('looking leaves no mark on the run', async () => {
  const lab = labOf(chain());
  await lab.run('alice: ping -c 1 bob');
  const { stats } = lab;
  expect(lab.look('alice: show arp')[0].result).toHaveLength(1);
  expect(() => lab.look('alice: ping bob')).toThrow(/does more than look/);
  expect(lab.stats).toEqual(stats);
});

test('chaos repairs all that it breaks', async () => {
  const kinds = new Set<string>();
  for (const seed of seeds(10, 500)) {
    const lab = labOf(chain(), { seed });
    const { faults } = await lab.result<any>('chaos 60s --every 2s');
    for (const { inject } of faults) kinds.add(/down|loss|partition|crash|pause|jump/.exec(inject)![0]);
    await runOk(lab, ['wait converged', { line: 'pingall', expect: { received: 6 } }]);
    expect(
      [...lab.world.nodes.values()].some(({ machine }) => machine.paused || machine.clock.error !== 0),
    ).toBe(false);
  }
  expect(kinds.size).toBe(6);
});

test('chaos in the background spares the node of the step that follows it', async () => {
  const [, chaos] = await runOk(labOf(chain()), [
    'chaos 30s --faults crashes --every 500ms &',
    'alice: ping -c 20 bob',
  ]);
  const crashed = new Set((chaos.result as any).faults.map(({ inject }) => inject.split(' ')[1]));
  expect(crashed).toEqual(new Set(['bob', 'carol', 'r1', 'r2']));
});

test('a failing seed is shrunk to the one fault that matters, and replays', async () => {
  const { plan } = labOf(chain()).world;
  const check = { line: 'r1: show route', expect: [{ prefix: '10.0.2.0/24' }] };
  const steps = [
    { line: 'show topology' },
    { line: 'chaos 60s --faults links --every 1s &' },
    { line: 'wait 30s' },
    check,
    { line: 'pingall' },
  ];
  const failures = [];
  for (const seed of seeds(8, 8)) failures.push({ seed, failure: await trySeed(plan, steps, { seed }) });
  const { seed, failure } = failures.find((each) => each.failure)!;
  expect(failure!.script.map(({ line }) => line.replace(/\d+ms/, 'T'))).toEqual([
    'after T link r1-r2 down &',
    'after T link r1-r2 up &',
    'wait T &',
    'wait 30s',
    'r1: show route',
  ]);
  expect((await labOf(chain(), { seed }).runScript(failure!.script)).some(({ ok }) => !ok)).toBe(true);
});
