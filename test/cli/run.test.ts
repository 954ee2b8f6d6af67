import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/text/package.ts';
import { folderWith, hoplab, jsonLines } from '../support/lab.ts';
import { chain } from '../support/networks.ts';

test('--json prints a line for each step and node, and --stats a last one', () => {
  const { status, stdout } = hoplab([
    'run',
    'hello',
    '--json',
    '--stats',
    '-c',
    'wait 1.5s',
    '-c',
    '???t: sh arp',
  ]);
  expect(status).toBe(0);
  expect(jsonLines(stdout)).toEqual([
    { time: 1.5, node: null, command: 'wait 1.5s', ok: true, result: null },
    { time: 1.5, node: 'west', command: 'sh arp', ok: true, result: [] },
    { time: 1.5, node: 'east', command: 'sh arp', ok: true, result: [] },
    // Each of the six interfaces has announced its address.
    {
      stats: { events: expect.any(Number), frames: 6, virtualSeconds: 1.5, wallSeconds: expect.any(Number) },
    },
  ]);
});

test('the exit status tells a failed step from bad input', () => {
  expect(hoplab(['run', 'hello', '-c', 'link nowhere down']).status).toBe(1);
  const bad = hoplab(['run', 'hello', '-c', 'alic: ping bob']);
  expect([bad.status, bad.stderr]).toEqual([
    2,
    "-c 'alic: ping bob': no node `alic`; did you mean `alice`?\n",
  ]);
  expect(hoplab(['run', 'hello', '--seed', 'x']).status).toBe(2);
});

test('one seed gives the same bytes twice, and another seed others; only a capture is overwritten', () => {
  const topology = JSON.stringify(chain({ link: { loss: '20%', jitter: '1ms', corrupt: '5%' } }));
  const cwd = folderWith({ 'net.yaml': topology });
  const run = (seed: string, file = 'out.pcapng') => {
    const args = [
      'run',
      'net.yaml',
      '--seed',
      seed,
      '--pcap',
      file,
      '-c',
      'chaos 20s &',
      '-c',
      '*: ping -c 20 bob',
    ];
    return hoplab(args, { cwd }).stdout + readFileSync(join(cwd, file), 'latin1');
  };
  const first = run('1');
  expect(run('2')).not.toBe(first);
  expect(run('1')).toBe(first);
  expect(run('1', 'net.yaml')).toBe(topology);
});

test('--seeds saves a topology that replays each failure', () => {
  const script = [
    'chaos 20s --faults links --links r1-r2 &',
    'wait 10s',
    { r1: 'show route', expect: [{ prefix: '10.0.2.0/24' }] },
  ];
  const cwd = folderWith({ 'net.yaml': JSON.stringify({ ...chain(), script }) });
  const { status, stdout } = hoplab(
    ['run', 'net.yaml', '--seeds', '12', '--shard', '2/2', '--json', '--save', 'out'],
    { cwd },
  );
  const outcomes = jsonLines(stdout);
  expect([status, outcomes.map(({ seed }) => seed)]).toEqual([1, [2, 4, 6, 8, 10, 12]]);
  expect(hoplab(['run', `out/seed-${outcomes.find(({ ok }) => !ok).seed}.yaml`], { cwd }).status).toBe(1);
});

test('the shell reads steps from a pipe, and prints no escape codes from them', () => {
  const { status, stdout } = hoplab(['shell', 'hello'], {
    input: "alice: ping -c 1 bob  # it's a comment\r\n\n# a note\nlink \x1b[31m down\n",
  });
  expect([status, stdout.includes('\x1b')]).toEqual([1, false]);
  expect(stdout).toContain('1 sent, 1 received');
});

test.each([
  ['Ctrl-C', 130],
  ['a closed pipe', 141],
])('%s ends a long run quietly', async (how, code) => {
  const steps = ['wait 1s', ...Array(2000).fill('alice: ping -c 100 -i 0.1 bob')].flatMap((step) => [
    '-c',
    step,
  ]);
  const child = spawn(process.execPath, [packagePath('bin/hoplab.js'), 'run', 'hello', ...steps]);
  let errors = '';
  child.stderr.on('data', (chunk) => (errors += chunk));
  await once(child.stdout, 'data');
  if (how === 'Ctrl-C') child.kill('SIGINT');
  else child.stdout.destroy();
  expect([(await once(child, 'close'))[0], errors]).toEqual([code, '']);
});

test('a remark is printed once, as a heading', () => {
  const { stdout } = hoplab(['run', 'hello', '-c', "say The router's turn, at last.", '-c', 'wait 1s']);
  expect(stdout).toBe("\n# The router's turn, at last.\n[1.000s] wait 1s\n");
});

test('--pcap does not make a file called -', () => {
  const { status, stderr } = hoplab(['run', 'hello', '--pcap', '-'], { cwd: folderWith() });
  expect([status, stderr]).toEqual([2, expect.stringContaining('Give a file or a named pipe')]);
});
