// `set` changes local settings in place. Planning the changed document afresh is the independent model.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { NodeConfig } from '../../src/feature/config.ts';
import type { Lab } from '../../src/lab/lab.ts';
import { toYaml } from '../../src/topology/running.ts';
import { labOf, runOk, step } from '../support/lab.ts';

const TOPOLOGY = `
routers:
  r1: { ospf: true, loopback: 10.255.0.1, bgp: { asn: 1, neighbors: { r2: } }, pim: true }
  r2: { ospf: true, loopback: 10.255.0.2, bgp: { asn: 2, neighbors: { r1: } }, services: { dhcp: {} } }
hosts: { a: , b: }
lans: { left: [r1, a], right: [r2, b: dhcp] }
links: [[r1, r2]]
`;

const STEPS = [
  'r1: set routes 10.7.0.0/16 r2',
  'r1: set routes 10.7.0.0/16 [{ via: r2, distance: 9 }, blackhole]',
  'r1: set routes 10.7.0.0/255.255.0.0 a',
  'r1: set routes 10.8.0.0/16 b',
  'r1: unset routes 10.7.0.0/16',
  'r1: set routes 10.9.0.0/16 a',
  'r1: unset routes',
  'a: set routes default 10.0.1.9',
  'a: set routes 0.0.0.0/0 r1',
  'a: unset routes default',
  'a: set gateway none',
  'a: set gateway r1',
  'a: unset gateway',
  'a: set interface left state down',
  'a: set interface left ip 10.0.1.77',
  'a: set clock offset 5ms',
  'a: set interface left mtu 900',
  'a: set services ntp servers [r1]',
  'a: set services ntp servers [r1, r1]',
  'a: set services program missing.ts',
  'a: set nameServers r2',
  'r2: set nameServers r1',
  'r2: set nameServers b',
  'r2: unset nameServers',
  'b: set searchDomain example.com',
  'link r1-r2 set delay=7ms',
  'link r1-r2 set ospf.area=3',
  'r1: set interface r1-r2 ospf cost 5',
  'r1: set interface r1-r2 ip 10.128.0.9/24',
  'r*: set ospf redistribute [static]',
  'r2: set ospf false',
  'r1: set bgp networks [10.0.1.0/24]',
  'r1: set bgp asn 2',
  'r1: set bgp neighbors r2 import [{ match: { prefix: 10.0.0.0/8 }, action: reject }]',
  'r1: set bgp neighbors r2 routeMapOut m',
  'r1: set routeMaps m [{ set: { prepend: 2 } }]',
  'r1: unset routeMaps',
  'r2: set bgp confederation { id: 9 }',
  'r2: set bgp asn 7',
  'r1: unset bgp',
  'r2: set bgp neighbors {}',
  'r2: set loopback 10.255.0.9',
  'r2: set nat outside r1-r2',
  'r2: set nat outside left',
  'r2: set nat forward [{ port: 80, to: [a, r1] }]',
  'r1: set firewall rules [{ action: drop, from: a }]',
  'r1: set pim rp r1',
  'r1: set loopback 10.255.0.77',
  'r1: set pim sptSwitchover false',
  'r1: set pim false',
  'a: set services http pages /a one',
  'a: set services http pages /a two',
  'a: set services http folder missing',
  'a: set services dns forwarders [r2]',
  'a: set services dns forwarders [b]',
  'a: set services dns roots [r1]',
  'a: set services dns zones { example: "@ 60 SOA ns admin 1 1h 1h 1w 60\\n@ 60 NS a.\\n" }',
  'a: set services dns zones { .: "@ 60 SOA ns admin 1 1h 1h 1w 60\\n@ 60 NS a.\\n" }',
  'r2: set services dns recursive true',
  'r2: set services dns secondary example [a]',
  'r2: set services dhcp lease 1h',
  'r2: set services dhcp pools right range 10.0.2.50-10.0.2.60',
  'r2: set services dhcp pools right range 10.0.9.50-10.0.9.60',
  'r2: set services dhcp pools right reservations b 10.0.2.9',
  'r1: set firewall rules [{ action: drop, from: b }]',
];

function stateOf({ world }: Lab) {
  const nodes = [...world.nodes.values()].map(({ config, plan }) => {
    const tables = [...(config as NodeConfig).used].filter((table) => config.rows(table).size > 0);
    return [plan.clock, new Map(tables.map((table) => [table.name, config.rows(table)]))];
  });
  const media = [...world.segments.values()].map(({ medium }) => medium);
  return { nodes, media, warnings: world.plan.warnings.map(({ message }) => message).sort() };
}

test('after any sets, refused or not, each node has the configuration that the saved file gives', async () => {
  const steps = fc.array(fc.constantFrom(...STEPS), { minLength: 1, maxLength: 20, size: 'max' });
  const property = fc.asyncProperty(steps, async (lines) => {
    const lab = labOf(TOPOLOGY);
    await lab.run(...lines);
    expect(stateOf(lab)).toEqual(stateOf(labOf(toYaml(lab.world.plan.document))));
  });
  await fc.assert(property, { seed: 15, numRuns: 50 });
});

test('a set of routes plans no other node again', async () => {
  const lab = labOf(TOPOLOGY);
  await runOk(lab, ['r1: set routes 10.6.0.0/16 r2']);
  const { nodes } = lab.world.plan;
  await runOk(lab, ['r1: set routes 10.7.0.0/16 r2', 'link r1-r2 set loss=1%']);
  expect(lab.world.plan.nodes).toBe(nodes);
});

test("nor does a set of a server's own settings", async () => {
  const lab = labOf(TOPOLOGY);
  await runOk(lab, ['a: set services dns forwarders [r1]']);
  const { nodes } = lab.world.plan;
  await runOk(lab, [
    'a: set services dns forwarders [r2]',
    'r2: set services dhcp lease 1h',
    STEPS.find((line) => line.includes('zones { example'))!,
    'a: set services http pages /a one',
    'a: set services http pages /a two',
    step('a: curl http://127.0.0.1/a', { body: 'two' }),
  ]);
  expect(lab.world.plan.nodes).toBe(nodes);
});

test.each([
  ['r1: set routes 10.7.0.0/16', 'set routes KEY VALUE', 'routes'],
  ['r1: set interface left ospf cost', 'set interface left ospf KEY VALUE', 'ospf'],
  ['a: set services http', 'set services KEY VALUE', 'http'],
  ['set systems dns names', 'set systems dns KEY VALUE', 'dns'],
])('`%s` is told that its value is missing', async (step, form, key) => {
  const [{ error }] = await labOf(TOPOLOGY).run(step);
  expect(error).toMatch(/^the value is missing/);
  expect(error).toContain(`Write \`${form}\`. \`help key ${key}\``);
});
