import { expect, test } from 'vitest';
import { labOf, show } from '../support/lab.ts';
import { run } from './support.ts';

const port = (dev: string) => ({ dev, ip: 'none' });

/** a and b are on eth0 and eth1 of x, and c on its eth2. */
function star(startup: string[], files = {}) {
  const links = ['a', 'b', 'c'].map((host, index) => ({
    members: { [host]: `10.0.0.${index + 1}/24`, x: port(`eth${index}`) },
  }));
  return labOf({ routers: { x: { startup: startup.join('\n'), files } }, hosts: ['a', 'b', 'c'], links });
}

const BRIDGE = ['brctl addbr br0', 'brctl addif br0 eth0 eth1 eth2', 'ip link set br0 up'];
const heardByC = (lab: any) => show(lab, 'x: show interfaces').find(({ name }: any) => name === 'eth2').sent;

async function floods(lab: any) {
  await run(lab, 'wait 1s', 'a: ping -c 1 b');
  const before = heardByC(lab);
  expect(await run(lab, 'a: ping -c 1 b')).toMatchObject({ received: 1 });
  return heardByC(lab) > before;
}

test('a bridge learns, and with no ageing time it is a hub', async () => {
  expect(await floods(star(BRIDGE))).toBe(false);
  expect(await floods(star([...BRIDGE, 'brctl setageing br0 0']))).toBe(true);
});

test('addresses age out, but static ones stay', async () => {
  const lab = star([
    ...BRIDGE,
    'brctl setageing br0 10',
    'bridge fdb add 02:00:00:00:00:99 dev eth1 master static',
  ]);
  expect(await run(lab, 'wait 9s', 'x: show mac')).toHaveLength(4);
  expect(await run(lab, 'wait 2s', 'x: show mac')).toMatchObject([
    { mac: '02:00:00:00:00:99', port: 'eth1' },
  ]);
  expect((await run(lab, 'x: bridge fdb show')).output).toContain(
    '02:00:00:00:00:99 dev eth1 master br0 static',
  );
});

test('a bridge has the lowest address of its ports, and answers for its own IP address', async () => {
  const lab = star([...BRIDGE, 'ip addr add 10.0.0.9/24 dev br0']);
  expect(await run(lab, 'c: ping -c 1 10.0.0.9')).toMatchObject({ received: 1 });
  expect((await run(lab, 'x: brctl show')).output).toContain('br0\t\t8000.028000010002\tno\t\teth0\n');
  expect(await run(lab, 'x: ip link del br0', 'x: show stp')).toEqual([]);
  expect(await run(lab, 'a: why b')).toMatchObject({ reached: false });
});

test.each([['ip link add link c-x name c-x.7 type vlan id 7'], ['vconfig add c-x 7']])(
  'a subinterface from `%s` reaches only its own VLAN',
  async (line) => {
    const lab = star([
      ...BRIDGE,
      'ip link set br0 type bridge vlan_filtering 1',
      'bridge vlan add dev eth0 vid 7 pvid untagged',
      'bridge vlan add dev eth2 vid 7',
    ]);
    await run(
      lab,
      'c: ip addr flush dev c-x',
      `c: ${line}`,
      'c: ip addr add 10.0.0.3/24 dev c-x.7',
      'c: ip link set c-x.7 up',
    );
    expect(await run(lab, 'c: why 10.0.0.1')).toMatchObject({ reached: true, pathMtu: 1500 });
    expect((await run(lab, 'c: why 10.0.0.2')).causes).toEqual([
      expect.stringContaining('the port eth1 of x is in VLAN 1, not in VLAN 7'),
    ]);
  },
);

test('/etc/network/interfaces makes bridges and subinterfaces', async () => {
  const interfaces =
    'auto br7\niface br7 inet static\n address 10.0.0.9/24\n bridge_ports eth0 eth2.7\n bridge_stp off\n';
  const lab = star(['ifup -a'], { '/etc/network/interfaces': interfaces });
  await run(lab, 'c: ip addr flush dev c-x', 'c: vconfig add c-x 7', 'c: ifconfig c-x.7 10.0.0.3/24 up');
  for (const target of ['10.0.0.1', '10.0.0.9'])
    expect(await run(lab, `c: ping -c 1 ${target}`)).toMatchObject({ received: 1 });
});

test.each([
  ['ip link set br0 master br0', 'Can not enslave a bridge to a bridge'],
  ['ip link add link br0 name v type vlan id 5; ip link set v master br0', 'Device or resource busy'],
  ['brctl addif br0 eth0', 'already a member of a bridge'],
  ['bridge link set dev eth0 priority 64', 'Numerical result out of range'],
  ['bridge vlan add dev br0 vid 5', 'Operation not supported'],
])('`%s` is refused', async (line, message) => {
  expect(JSON.stringify(await star(BRIDGE).runScript([{ line: `x: ${line}` }]))).toContain(message);
});

test('an address on a port gets a warning', async () => {
  const warnings = await run(
    star([...BRIDGE, 'ip addr add 10.0.0.9/24 dev eth0']),
    'wait 1s',
    'show warnings',
  );
  expect(warnings).toContainEqual(expect.stringContaining('whose frames all go to the bridge `br0`'));
});

test.each([
  ['x: tcpdump -t -c 1 -i br0 icmp', 'IP 10.0.0.3 > 10.0.0.1: ICMP echo request'],
  ['c: tcpdump -t -c 1 -i c-x.7 icmp', 'IP 10.0.0.3 > 10.0.0.1: ICMP echo request'],
  [
    'x: tcpdump -e -c 1 -i eth2',
    'ethertype 802.1Q (0x8100), length 46: vlan 7, p 0, ethertype ARP (0x0806), Request',
  ],
])('`%s` sees the frames of a VLAN', async (line, text) => {
  const lab = star([
    'vconfig add eth2 7',
    'ip link set eth2.7 up',
    'brctl addbr br0',
    'brctl addif br0 eth0 eth2.7',
    'ip link set br0 up',
  ]);
  await run(
    lab,
    'c: ip addr flush dev c-x',
    'c: vconfig add c-x 7',
    'c: ifconfig c-x.7 10.0.0.3/24 up',
    'wait 1s',
  );
  expect(
    JSON.stringify(await lab.runScript([{ line: `${line} &` }, { line: 'c: ping -c 2 10.0.0.1' }])),
  ).toContain(text);
});

test('ports that are left in VLAN 1 beside their own make no loop', async () => {
  const lab = star([
    ...BRIDGE,
    'ip link set br0 type bridge vlan_filtering 1',
    'bridge vlan add dev eth0 vid 10 pvid untagged',
    'bridge vlan add dev eth1 vid 10 pvid untagged',
  ]);
  expect(await run(lab, 'wait 1s', 'a: why b')).toMatchObject({ reached: true, causes: [] });
  expect(show(lab, 'show warnings')).not.toContainEqual(expect.stringContaining('a loop'));
});

test('a static address moves, is deleted, and is lost with its port', async () => {
  const [kept, deleted, lost] = [1, 2, 3].map((last) => `02:00:00:00:99:0${last}`);
  const lab = star([
    ...BRIDGE,
    ...[kept, deleted, lost].map((mac) => `bridge fdb add ${mac} dev eth1 master static`),
    `bridge fdb replace ${kept} dev eth2 master static`,
    `bridge fdb del ${deleted} dev eth1 master`,
  ]);
  const listed = async (...steps: string[]) =>
    (await run(lab, ...steps, 'x: bridge fdb show | grep static')).output.trim().split('\n');
  const line = (mac: string, dev: string) => `${mac} dev ${dev} master br0 static`;
  expect(await listed()).toEqual([line(lost, 'eth1'), line(kept, 'eth2')]);
  expect(await listed('x: brctl delif br0 eth1', 'x: brctl addif br0 eth1')).toEqual([line(kept, 'eth2')]);
});
