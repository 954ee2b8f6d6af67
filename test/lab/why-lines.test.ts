// A cause names the line at fault, or the line that was to set what is missing.
import { expect, onTestFinished, test } from 'vitest';
import { Lab } from '../../src/lab/lab.ts';
import { folderWith, labOf, runOk } from '../support/lab.ts';

const FILES: Record<string, string> = {
  'lab.conf': 'pc[0]=A\nr1[0]=A\nr1[1]=B\nr2[0]=B\nr2[1]=C\nweb[0]=C\n',
  'pc.startup': 'ip address add 10.1.0.9/24 dev eth0\nip route add default via 10.1.0.1\n',
  'web.startup': 'ip address add 10.2.0.9/24 dev eth0\nip route add default via 10.2.0.1\n',
  'r1.startup':
    'ip address add 10.1.0.1/24 dev eth0\nip address add 10.0.0.1/30 dev eth1\nsystemctl start frr\n',
  'r2.startup':
    'ip address add 10.0.0.2/30 dev eth0\nip address add 10.2.0.1/24 dev eth1\nsystemctl start frr\n',
  'r1/etc/frr/daemons': 'bgpd=yes\n',
  'r2/etc/frr/daemons': 'bgpd=yes\n',
  'r1/etc/frr/frr.conf':
    'router bgp 1\n no bgp ebgp-requires-policy\n neighbor 10.0.0.2 remote-as 2\n network 10.1.0.0/24\n',
  'r2/etc/frr/frr.conf':
    'interface lo\n ip address 10.9.9.9/32\nrouter bgp 2\n no bgp ebgp-requires-policy\n neighbor 10.0.0.1 remote-as 1\n neighbor 10.0.0.1 default-originate\n',
};

async function ask(lab: Lab, ...steps: string[]) {
  await runOk(lab, ['wait 4m', ...steps.slice(0, -1)]);
  return lab.result<any>(steps.at(-1)!);
}

function folderLab(file: string, right: string, wrong: string) {
  expect(FILES[file]).toContain(right);
  const lab = Lab.load(folderWith({ ...FILES, [file]: FILES[file].replace(right, wrong) }));
  onTestFinished(() => lab.close());
  return lab;
}

test('the folder is sound', async () => {
  expect((await ask(folderLab('lab.conf', '', ''), 'pc: why 10.2.0.9')).reached).toBe(true);
});

test.each([
  ['r2.startup', 'systemctl start frr', '', '10.2.0.9', /nothing has started the routing daemons of `r2`/],
  ['r1.startup', 'ip address add 10.1.0.1/24 dev eth0', '', '10.2.0.9', /^r1 has no address on eth0/],
  ['r2.startup', 'ip address add 10.0.0.2/30 dev eth0', '', '10.2.0.9', /r2 has no address on eth0/],
  ['web.startup', 'ip address add 10.2.0.9/24 dev eth0', '', '10.2.0.9', /web has no address on eth0/],
  ['pc.startup', 'ip address add 10.1.0.9/24 dev eth0', '', '10.2.0.9', /^pc has no IPv4 address on eth0/],
  ['web.startup', '10.2.0.9/24', '10.2.0.9/8', '10.2.0.9', /^web has a wrong mask/],
  ['web.startup', '10.2.0.9/24', '10.3.0.9/24', '10.2.0.9', /^web has a wrong address.*web.startup:1\)$/],
  [
    'r2/etc/frr/frr.conf',
    '9/32',
    '9/33',
    '10.9.9.9',
    /^r2 does not have the address.*refused.*frr.conf:2\)$/,
  ],
  [
    'r2.startup',
    'systemctl',
    'ip address add 10.8.8.8/32 dev eth7\nsystemctl',
    '10.8.8.8',
    /^r2 does not have the address.*eth7.*r2.startup:3\)$/,
  ],
  ['r1/etc/frr/frr.conf', ' no bgp ebgp-requires-policy\n', '', '10.2.0.9', /^r1 rejects 0.0.0.0\/0 from r2/],
  ['r2/etc/frr/frr.conf', ' neighbor 10.0.0.1 remote-as 1\n', '', '10.2.0.9', /r2 does not list r1/],
])('in %s, with "%s" as "%s", `why %s` leads with the mistake', async (file, right, wrong, target, cause) => {
  expect((await ask(folderLab(file, right, wrong), `pc: why ${target}`)).causes[0]).toMatch(cause);
});

test('a route that was refused follows the cause that it would have removed', async () => {
  const { causes } = await ask(folderLab('pc.startup', 'via 10.1.0.1', 'via 10.7.0.1'), 'pc: why 10.2.0.9');
  expect(causes).toEqual([
    expect.stringMatching(/^pc has no gateway/),
    expect.stringMatching(/skipped.*pc.startup:2/),
  ]);
});

test("so does one in a topology's `startup`, whose file is not named after the node", async () => {
  const lab = labOf(`hosts:
  pc:
    gateway: none
    startup: ip route add default via 10.7.0.1
routers: [r1]
lans: { home: [r1, pc] }
`);
  const { causes } = await ask(lab, 'pc: why 10.2.0.9');
  expect(causes.at(-1)).toMatch(/skipped.*topology.yaml:4/);
});

test('an address that never took effect is found by its value, and not in a comment', async () => {
  const causeWith = async (line: string) => {
    const lab = Lab.load(
      folderWith({
        ...FILES,
        'pc.startup': 'ip -6 address add 2001:db8:1::9/64 dev eth0\nip address add 10.1.0.9/24 dev eth0\n',
        'r2.startup': '',
        'r2/etc/frr/frr.conf': `interface lo\n${line}\n`,
      }),
    );
    onTestFinished(() => lab.close());
    return (await ask(lab, 'pc: why 2001:db8::a')).causes.join('\n');
  };
  const found = 'r2 does not have its address 2001:db8::a';
  expect(await causeWith(' ipv6 address  2001:DB8:0::A/128')).toContain(found);
  expect(await causeWith('! ipv6 address 2001:db8::a/128')).not.toContain(found);
});

const CHAIN = `routers:
  r1: { rip: true, pim: true }
  r2: { rip: true, pim: true }
hosts: [alice, bob]
lans:
  left: { members: { r1: {}, alice: {} } }
  right: { members: { r2: {}, bob: {} } }
links:
  - members:
      r1: {}
      r2: {}
`;

test.each([
  ['      r2: {}', '      r2: { rip: { passive: true } }', /^RIP is passive .*\(topology.yaml:11\)$/],
  ['      r1: {}', '      r1: { rip: false }', /^RIP is not enabled .*\(topology.yaml:10\)$/],
  ['r2: {}, bob', 'r2: { rip: false }, bob', /^r2 does not advertise .*\(topology.yaml:7\)$/],
  ['r2: { rip: true', 'r2: { rip: { offsetOut: 15 }', /r2 adds an offset of 15 \(topology.yaml:3\)$/],
])('RIP with "%s" as "%s" cites the line', async (right, wrong, cause) => {
  expect((await ask(labOf(CHAIN.replace(right, wrong)), 'alice: why bob')).causes[0]).toMatch(cause);
});

const WATCH = ['alice: multicast join 239.1.1.1', 'wait 30s', 'alice: multicast why 239.1.1.1 bob'];
const WITHOUT_PIM = CHAIN.replace('      r2: {}', '      r2: { pim: false }');

test('`multicast why` cites the line that keeps PIM off a link', async () => {
  expect((await ask(labOf(WITHOUT_PIM), ...WATCH)).reason).toMatch(/r2, which does not run PIM .*yaml:11\)$/);
});

test('`why: symptom` limits `multicast why` too', async () => {
  const { delivered, reason } = await ask(labOf(`why: symptom\n${WITHOUT_PIM}`), ...WATCH);
  expect(delivered).toBe(false);
  expect(reason).not.toMatch(/PIM|yaml/);
});

test('`why: symptom` does not say why a name is unknown', async () => {
  const { verdict } = await ask(labOf(`why: symptom\n${CHAIN}`), 'alice: why www.example.com');
  expect(verdict).toBe('nothing was sent: alice could not look up www.example.com');
});

test('a node that is on no segment is named', async () => {
  const { causes } = await ask(labOf(CHAIN.replace(', bob: {}', '')), 'alice: why bob');
  expect(causes[0]).toMatch(/^bob has no port/);
});

test('an https URL is asked on port 443', async () => {
  expect((await ask(labOf(CHAIN), 'alice: why https://bob/')).causes[0]).toMatch(
    /^bob runs no service on TCP port 443/,
  );
});
