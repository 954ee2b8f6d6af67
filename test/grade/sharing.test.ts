import { expect, test, vi } from 'vitest';
import { Emulation } from '../../src/lab/emulation.ts';
import { ADDING, markOf, ROUTED, ROUTING } from './support.ts';

const labWith = (base: Record<string, string>, top: string, checks: string[]) => ({
  ...base,
  'lab.yaml': `title: T\n${top}\nstages:\n  - name: S\n    checks:\n${checks
    .map((check, index) => `      - { id: c${index}, title: T, ${check} }\n`)
    .join('')}`,
});

const NO_ARP = 'steps: [{ a: show arp, expect: [] }]';
const PING = 'steps: [{ a: ping -c 1 b, expect: { received: 1 } }]';

async function marked(lab: Record<string, string>, files: Record<string, string>) {
  const build = vi.spyOn(Emulation.prototype, 'build');
  const { checks } = await markOf(lab, files);
  const labs = build.mock.calls.length;
  build.mockRestore();
  return { checks, labs };
}

test('checks that only look share a lab, and each gets the mark that it gets alone', async () => {
  const lab = labWith(ROUTING, 'keys: routers r1 routes\nsetup: wait 5s\nbudget: 500', [
    NO_ARP,
    'steps: [{ a: ping -c 400 b, expect: { received: 400 } }]',
    PING,
    'steps: [{ r1: show route, expect: [] }], explain: "r2: show route"',
    `needs: c2, ${NO_ARP}`,
    `setup: "a: ping -c 1 b", ${NO_ARP}`,
    NO_ARP,
  ]);
  const files = { 'network.yaml': ROUTED };
  const { checks, labs } = await marked(lab, files);
  expect(checks.map(({ status }) => status === 'passed')).toEqual([
    true,
    false,
    true,
    false,
    true,
    false,
    true,
  ]);
  expect(labs).toBe(5);
  for (const check of checks) expect((await markOf(lab, files, [check.id])).checks).toEqual([check]);
});

test('the check that takes a shared lab over has its whole budget', async () => {
  const flood = 'steps: [{ a: ping -c 400 b, expect: { received: 400 } }]';
  const lab = labWith(ROUTING, 'keys: routers r1 routes\nsetup: wait 5s\nbudget: 500', [NO_ARP, flood]);
  const files = { 'network.yaml': ROUTED };
  const { checks, labs } = await marked(lab, files);
  expect(labs).toBe(1);
  expect(checks[1].failure!.message).toContain('budget of 500 events');
  expect((await markOf(lab, files, ['c1'])).checks).toEqual([checks[1]]);
});

test("a lab that runs a student's program is never shared", async () => {
  const lab = labWith(ADDING, "files: ['*.ts']\nsetup: wait 5s", [NO_ARP, NO_ARP]);
  expect((await marked(lab, { 'add.ts': 'export default () => ({});' })).labs).toBe(2);
});
