import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readLabConf } from '../../src/dialects/kathara/lab-conf.ts';
import { Lab } from '../../src/lab/lab.ts';
import { zipTree } from '../../src/text/file-tree.ts';
import { folderWith, hoplab, jsonLines, labOf, runOk, show, step } from '../support/lab.ts';

const LAB = {
  'lab.conf': `LAB_NAME="two rooms"
# Nicolò's lab
left[0]="A"
gw[1]=B/02:00:00:00:0b:01  # out of order
gw[0]='A'
gw[image]="kathara/frr"
right[0]=B
right[exec]="ip route add default via 10.2.0.1"
`,
  'shared.startup': 'echo shared > /tmp/order\n',
  'left.startup':
    'echo own >> /tmp/order\nip addr add 10.1.0.2/24 dev eth0\nip route add default via 10.1.0.1\n',
  'gw.startup': 'ip addr add 10.1.0.1/24 dev eth0\nip addr add 10.2.0.1/24 dev eth1\n',
  'right.startup': 'ip addr add 10.2.0.2/24 dev eth0\n',
  'left/etc/motd': 'welcome\n',
};
const REACHES = [step('left: ping -c 1 10.2.0.2', { received: 1 })];

function load(path: string) {
  const lab = Lab.load(path);
  onTestFinished(() => lab.close());
  return lab;
}

function mapped(change: (path: string, text: string) => [string, Uint8Array]) {
  return Object.fromEntries(Object.entries(LAB).map(([path, text]) => change(path, text)));
}

const zipOf = (files: Record<string, Uint8Array>) =>
  join(folderWith({ 'lab.zip': zipSync(files) }), 'lab.zip');

describe('a lab runs the same', () => {
  const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
  const forms = {
    'as a folder': () => folderWith(LAB),
    'by its lab.conf': () => join(folderWith(LAB), 'lab.conf'),
    'from the folder above it': () => folderWith(mapped((path, text) => [`lab/${path}`, strToU8(text)])),
    'with CRLF': () => folderWith(mapped((path, text) => [path, strToU8(text.replaceAll('\n', '\r\n'))])),
    'in Latin-1': () => folderWith(mapped((path, text) => [path, Buffer.from(text, 'latin1')])),
    'in UTF-16': () => folderWith(mapped((path, text) => [path, utf16(text)])),
    'as a zip': () => zipOf(mapped((path, text) => [path, strToU8(text)])),
    'zipped on a Mac': () =>
      zipOf({
        ...mapped((path, text) => [`x/${path}`, strToU8(text)]),
        '__MACOSX/x/lab.conf': strToU8('\0'),
      }),
    'zipped with backslashes': () =>
      zipOf(mapped((path, text) => [`x\\${path.replaceAll('/', '\\')}`, strToU8(text)])),
  };
  test.each(Object.entries(forms))('%s', async (_, make) => {
    const lab = load(make());
    await runOk(lab, [
      ...REACHES,
      step('left: cat /tmp/order /etc/motd', { output: 'shared\nown\nwelcome\n' }),
    ]);
    expect(lab.world.plan.name).toBe('two rooms');
    expect(show(lab, 'gw: show interfaces')).toMatchObject([
      { name: 'eth0' },
      { name: 'eth1', mac: '02:00:00:00:0b:01' },
    ]);
    expect(show(lab, 'show warnings')).toEqual([]);
  });

  test('once it is imported', async () => {
    await runOk(labOf(hoplab(['import', folderWith(LAB)]).stdout), REACHES);
  });
});

test("Netkit's spellings are read, and a device may be on one domain twice", async () => {
  const conf = 'machines="a b"\na[eth0]=X\na[1]=X\na[M]=64\nb[0]=tap,10.0.0.1,10.0.0.2\n';
  const lab = load(folderWith({ 'lab.conf': conf, 'shared/etc/motd': 'hello\n' }));
  await runOk(lab, [
    'a: set clock offset 1s',
    step('b: cat /etc/motd /shared/etc/motd', { output: 'hello\nhello\n' }),
  ]);
  expect(show(lab, 'a: show interfaces').map(({ name }) => name)).toEqual(['eth0', 'eth1']);
});

test('a collision domain is a hub, which a port that goes down does not darken', async () => {
  const startup = (host: number) => `ip addr add 10.0.0.${host}/24 dev eth0\n`;
  const files = { 'lab.conf': 'a[0]=A\nb[0]=A\nc[0]=A\n', 'a.startup': startup(1), 'b.startup': startup(2) };
  const lab = load(folderWith(files));
  const bystander = lab.world.node('c').kernel!.interface('eth0')!.port!;
  bystander.promiscuous = true;
  await runOk(lab, ['a: ping -c 3 10.0.0.2', 'b: ip link set eth0 down']);
  // One exchange of ARP, and three of ICMP.
  expect(bystander.receivedFrames).toBe(8);
  expect(show(lab, 'a: show interfaces')[0].state).toBe('up');
});

test('validate gives the addresses, and each mistake with its own file and line', () => {
  const cwd = folderWith({
    ...LAB,
    'right.startup':
      'apt install vim\nip addr add 10.2.0.1/24 dev eth0\nip addr add 10.9.0.1/24 dev eth7\novs-vsctl show\n',
    'lefy.startup': '',
  });
  const [{ problems, segments }] = jsonLines(hoplab(['validate', '.', '--json'], { cwd }).stdout);
  expect(segments[0]).toMatchObject({
    subnet: '10.1.0.0/24',
    members: [{ ip: '10.1.0.2/24' }, { ip: '10.1.0.1/24' }],
  });
  for (const [file, line, words] of [
    ['lefy.startup', undefined, 'did you mean `left`'],
    ['right.startup', 2, 'both have 10.2.0.1'],
    ['right.startup', 3, 'eth7'],
    ['right.startup', 4, 'results may differ'],
    [undefined, undefined, 'skipped 1 line that does not touch the network: `apt`'],
  ] as const) {
    expect(
      problems.find(({ message }) => message.includes(words)),
      words,
    ).toEqual(expect.objectContaining(JSON.parse(JSON.stringify({ file, line }))));
  }
  expect(hoplab(['run', '.', '-c', 'wait 1s'], { cwd }).stderr).toMatch(
    /right\.startup:4: warning: .*may differ/,
  );
});

test('why names a wrong gateway that a startup gave', async () => {
  const lab = load(
    folderWith({ ...LAB, 'left.startup': LAB['left.startup'].replace('via 10.1.0.1', 'via 10.1.0.9') }),
  );
  const { causes } = await lab.result<any>('left: why right');
  expect(causes[0]).toMatch(/left has a wrong gateway: 10\.1\.0\.9/);
});

test.each([
  ['a[0]=A\nb(0)=A', /lab\.conf:2: expected DEVICE\[PORT\]=DOMAIN/],
  ['a[0]=“A”', /lab\.conf:1: .*plain quotes/],
  ['a[0]=A\na[0]=B', /lab\.conf:2: eth0 of a is already on `A`, by line 1/],
  ['a[0]=A/zz', /lab\.conf:1: expected DOMAIN or DOMAIN\/MAC/],
  ['a[0]=A\nb[0]=A/01:00:00:00:00:01', /lab\.conf:2: .*group address/],
  ['shared[0]=A', /reserved/],
  ['# nothing', /no devices/],
])('lab.conf %j is refused', (text, message) => {
  expect(() => Lab.load(folderWith({ 'lab.conf': text }))).toThrow(message);
});

test('a folder without one lab is refused, with the cause', () => {
  expect(() => Lab.load(folderWith({ 'lab.conf.txt': 'a[0]=A' }))).toThrow('Rename `lab.conf.txt`');
  expect(() => Lab.load(folderWith({ 'x/lab.conf': 'a[0]=A', 'y/lab.conf': 'a[0]=A' }))).toThrow(
    'holds 2 labs',
  );
  expect(() => Lab.load(join(folderWith({ 'lab.zip': 'text' }), 'lab.zip'))).toThrow('cannot be read');
});

test('nothing outside the lab is read, and a zip is unpacked only within its limits', () => {
  const outside = join(folderWith({ secret: 'x' }), 'secret');
  const folder = folderWith(LAB);
  symlinkSync(outside, join(folder, 'left/etc/stolen'));
  expect(() => Lab.load(folder)).toThrow('leads to no file inside the folder');
  const limits = { files: 2, bytes: 2 ** 20 };
  const tree = (files: Record<string, Uint8Array>) => zipTree('z.zip', zipSync(files), limits);
  const empty = new Uint8Array();
  expect(() => tree({ '../up': empty })).toThrow('leads out of the zip');
  expect(() => tree({ a: empty, b: empty, c: empty })).toThrow('limit of 2 files');
  expect(() => tree({ big: new Uint8Array(2 ** 21) }).read(['big'])).toThrow('limit of 1 MiB');
});

test('no lab.conf makes its reader throw', () => {
  const pieces = [
    'a',
    '[',
    ']',
    '=',
    '0',
    '"',
    "'",
    ' ',
    '\n',
    '#',
    '/',
    'sysctl',
    'tap,',
    'LAB_NAME',
    'machines',
    '__proto__',
  ];
  const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 40 }), (list) => {
    const { devices, problems } = readLabConf(list.join(''), 'lab.conf');
    expect(devices.size > 0 || problems.length > 0).toBe(true);
  });
  fc.assert(property, { seed: 16, numRuns: 3000 });
});
