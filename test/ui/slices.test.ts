import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Lab } from '../../src/lab/lab.ts';
import { toYaml, writingYaml } from '../../src/topology/running.ts';
import { keyOf } from '../../src/ui/keys.ts';
import { labOf, runOk } from '../support/lab.ts';
import { dash, LARGE, NOISY, SMALL } from './support.ts';

test.each(['dhcp-relay', 'zookeeper'])(
  '%s runs the same if its build is interrupted wherever it may be',
  async (name) => {
    const plain = Lab.load(name);
    const work = Lab.building(plain.world.plan);
    let step = work.next();
    for (; !step.done; step = work.next()) await setImmediate();
    expect(await step.value.runScript()).toEqual(await plain.runScript());
    expect(step.value.stats).toEqual(plain.stats);
  },
);

test('a rewind returns at once, and space during it leaves the run where it was', async () => {
  const { dashboard, player, press } = await dash(NOISY);
  await press('s');
  const { session } = player;
  const { moment } = session;
  dashboard.press(keyOf('B'));
  expect(player.session).toBe(session);
  expect(String(dashboard.draw(SMALL))).toContain('space stops');
  await press('space');
  expect(player.session).toBe(session);
  expect(session.moment).toEqual(moment);
  expect(await press('s')).toContain('ping -c 5 bob');
});

test('the map stays in sight while its folds are laid out, and the last key wins', async () => {
  const { dashboard, screen } = await dash('ospf-areas');
  dashboard.press(keyOf('z'));
  expect(String(dashboard.draw(SMALL))).toMatch(/laying out…[^]*alice/);
  expect(await screen()).toContain('▣');
  dashboard.press(keyOf('Z'));
  dashboard.press(keyOf('z'));
  expect(await screen()).not.toMatch(/▣|laying out/);
});

test('a node has no tab for what it does not do', async () => {
  const tabsOf = async (topology: string, node: string) =>
    (await (await dash(topology, { node, size: LARGE })).press('enter')).split('\n')[1];
  expect(await tabsOf('hello', 'west')).toMatch(/interfaces {2}route {2}arp {2}sockets/);
  expect(await tabsOf('vlans', 's1')).toMatch(/stp {2}bridge {2}vlan/);
  expect(await tabsOf('vlans', 'r1')).toMatch(/arp {2}vlan {2}sockets/);
});

test("a key's answer is shown while time runs towards a goal", async () => {
  const { dashboard } = await dash(NOISY);
  for (const key of 'ct') dashboard.press(keyOf(key));
  expect(String(dashboard.draw(SMALL))).toMatch(/running .*labels: addresses/);
});

test('the whole lab is inspected after the key has been answered', async () => {
  const { dashboard, screen, press } = await dash(NOISY, { size: LARGE });
  dashboard.press(keyOf('a'));
  expect(String(dashboard.draw(LARGE))).toMatch(/The lab[^]*Looking…/);
  expect(await screen()).toMatch(/The lab +topology/);
  expect(await press('[')).toContain('routers:');
});

function sliced(work: Generator<void, string>) {
  for (let slices = 1; ; slices++) {
    const { done, value } = work.next();
    if (done) return { slices, text: value };
  }
}

test('YAML that is written in slices is the same text', () => {
  const names = Array.from({ length: 100 }, (_, index) => `h${index}`);
  const document = {
    name: 'many',
    switches: {},
    hosts: Object.fromEntries(names.map((name) => [name, { startup: 'echo\n...\n\n' }])),
    links: names.map((name) => [name, 'h0']),
  };
  const { slices, text } = sliced(writingYaml(document));
  expect(`${text}\n`).toBe(toYaml(document));
  expect(slices).toBeGreaterThan(10);
});

test("a long table is written in slices, and the lab's latest events are the end of its log", async () => {
  const lab = labOf({ hosts: ['a', 'b'], links: [['a', 'b']] });
  await runOk(lab, Array(300).fill(['a,b: set clock offset 1ms', 'a,b: unset clock']).flat());
  const [[all], [latest]] = [lab.look('show log'), lab.look('show log --latest')];
  expect(all.result).toHaveLength(1200);
  expect(latest.result).toEqual((all.result as object[]).slice(200));
  expect(sliced(latest.writing()).slices).toBeGreaterThan(1000);
});
