// The expected layouts and messages are those of FRR 8.4.4.
import { describe, expect, it } from 'vitest';
import { findCommand, wordsOf } from '../../src/dialects/frr/language.ts';
import { CONFIG, EXEC, INTERFACE } from '../../src/dialects/frr/modes.ts';
import { LabPrompt } from '../../src/lab/prompt.ts';
import { labOf } from '../support/lab.ts';
import { frrFiles, pairWith, vtysh, warnings } from './support.ts';

function verdict(line: string, mode = CONFIG) {
  const found = findCommand(wordsOf(line), mode);
  return 'kind' in found ? found.message : (found.form.command.skipped ?? found.form.command.help);
}

const A = `interface eth0
 ip address 10.0.0.1/24
int eth1
 ip address 10.0.1.1/24
ip route 10.7.0.0/16 10.0.1.2 5
ip route 10.7.0.0 255.255.0.0 10.0.0.2 5
ip route 10.7.0.0/16 10.0.0.9 50
ip route 10.2.0.0/16 10.7.0.1
ip route 10.5.0.0/16 reject
ip route 10.6.0.0/16 Null0
route-map M permit 20
 set weight 4
 set as-path prepend last-as 2
router bgp 1
 neighbor 10.0.0.2 remote-as 2
 neighbor 10.0.0.2 description hello b
 neighbor 10.0.0.2 route-map M in
 neighbor 10.0.1.10 remote-as 3
 neighbor 10.0.1.10 shutdown
 network 10.0.0.0/24
`;
const B = `interface eth0
 ip address 10.0.0.2/24
router bgp 2
 no bgp ebgp-requires-policy
 no bgp network import-check
 neighbor 10.0.0.1 remote-as 1
 network 10.0.0.0/24
 network 100.100.100.128/25
`;

describe('the grammar', () => {
  it.each([
    ['sh ip ro', EXEC, 'IP routing table'],
    ['conf t', EXEC, 'Configuration from vty interface'],
    ['sh ip', EXEC, '% Command incomplete: sh ip'],
    ['sh ip a', EXEC, '% Ambiguous command: sh ip a'],
    ['show ip route', CONFIG, '% Unknown command: show ip route'],
    ['ip route 10.0.0.0/33 1.1.1.1', CONFIG, '% Unknown command: ip route 10.0.0.0/33 1.1.1.1'],
    ['ip route 10.0.0.0/8 1.1.1.1', INTERFACE, 'Establish static routes'],
    ['ip pim bfd', INTERFACE, 'lacking'],
    ['log file /var/log/frr.log', CONFIG, 'harmless'],
  ])('reads `%s`', (line, mode, expected) => expect(verdict(line, mode)).toBe(expected));
});

describe('show commands', () => {
  it('have the layout of FRR', async () => {
    const lab = await pairWith(frrFiles(A), frrFiles(B));
    await lab.result('a: ip route add 10.6.0.0/16 via 10.0.0.2');
    const shown = async (line: string) => (await vtysh(lab, 'a', line)).replace(/\d\d:\d\d:\d\d/g, 'AGE');
    expect((await shown('show ip route')).split('\n\n')[1]).toBe(`\
C>* 10.0.0.0/24 is directly connected, eth0, AGE
C>* 10.0.1.0/24 is directly connected, eth1, AGE
S>  10.2.0.0/16 [1/0] via 10.7.0.1 (recursive), weight 1, AGE
  *                     via 10.0.0.2, eth0, weight 1, AGE
  *                     via 10.0.1.2, eth1, weight 1, AGE
S>* 10.5.0.0/16 [1/0] unreachable (ICMP unreachable), weight 1, AGE
S   10.6.0.0/16 [1/0] unreachable (blackhole), weight 1, AGE
K>* 10.6.0.0/16 [0/0] via 10.0.0.2, eth0, AGE
S>* 10.7.0.0/16 [5/0] via 10.0.0.2, eth0, weight 1, AGE
  *                   via 10.0.1.2, eth1, weight 1, AGE
S   10.7.0.0/16 [50/0] via 10.0.0.9, eth0, weight 1, AGE
B>* 100.100.100.128/25 [20/0] via 10.0.0.2, eth0, weight 1, AGE
`);
    expect(await shown('show ip bgp')).toContain(`\
   Network          Next Hop            Metric LocPrf Weight Path
*  10.0.0.0/24      10.0.0.2                 0             4 2 2 2 i
*>                  0.0.0.0                  0         32768 i
*> 100.100.100.128/25
                    10.0.0.2                 0             4 2 2 2 i

Displayed  2 routes and 3 total paths`);
    expect(await shown('show ip bgp 10.0.0.0/24')).toContain(`\
    0.0.0.0 from 0.0.0.0 (10.0.1.1)
      Origin IGP, metric 0, weight 32768, valid, sourced, local, best (Weight)`);
    expect(await shown('show bgp ipv4 unicast summary | include ^10.0.1')).toBe(
      '10.0.1.10       4          3         0         0        0    0    0    never Idle (Admin)        0 N/A\n',
    );
    expect(await shown('show ip bgp summary')).toContain('AGE            2 (Policy) hello b');
    expect(await shown('show ip bgp regexp ^$')).toContain('Displayed  1 routes');
    await vtysh(lab, 'a', 'clear ip bgp *');
    await lab.result('wait converged');
    expect(await shown('show ip bgp neighbors 10.0.0.2')).toContain('Connections established 2; dropped 1');
  });
});

describe('the service', () => {
  it('removes entries of a list by number, by text or all at once, and numbers new ones after the last', async () => {
    const lines = [
      'ip prefix-list GONE permit any',
      ...[1, 2, 3, 4].map((n) => `ip prefix-list L permit ${n}.0.0.0/8`),
      'no ip prefix-list L seq 20',
      'no ip prefix-list L permit 1.0.0.0/8',
      'no ip prefix-list L seq 15 permit 2.0.0.0/8',
      'no ip prefix-list GONE',
      'ip prefix-list L permit 1.0.0.0/8',
    ];
    const lab = await pairWith(frrFiles(lines.join('\n')));
    expect((await vtysh(lab, 'a', 'show run')).match(/^ip prefix-list.*/gm)).toEqual([
      'ip prefix-list L seq 10 permit 2.0.0.0/8',
      'ip prefix-list L seq 15 permit 3.0.0.0/8',
      'ip prefix-list L seq 20 permit 1.0.0.0/8',
    ]);
  });

  it('tells what is refused from what is lacking, and goes on', async () => {
    const config =
      'ip rout\nrouter ospf\n network 10.0.0.0/8 area 0\nrouter bgp 1\n bgp dampening\n network 1.0.0.0/8';
    const lab = await pairWith({ '/etc/frr/daemons': 'bgpd=yes\r\nospfd=no', '/etc/frr/frr.conf': config });
    expect(warnings(lab)).toEqual([
      expect.stringContaining('% Command incomplete: ip rout'),
      expect.stringContaining('ospfd is not running'),
      expect.stringContaining('`bgp dampening` is not emulated'),
    ]);
    expect(await vtysh(lab, 'a', 'show run')).toContain('  network 1.0.0.0/8\n');
  });

  it("gives Quagga's files Quagga's defaults and words, and lets telnet in", async () => {
    const files = (own: number, other: number) => ({
      '/etc/quagga/daemons': 'zebra=yes\nbgpd=yes',
      '/etc/quagga/zebra.conf': `interface eth0\nip address 10.0.0.${own}/24`,
      '/etc/quagga/bgpd.conf': `hostname bgpd\npassword zebra\nip as-path access-list X permit .*
router bgp ${own}\nnetwork ${own}.0.0.0/8\nneighbor 10.0.0.${other} remote-as ${other}`,
    });
    const lab = await pairWith(files(1, 2), files(2, 1), '/etc/init.d/zebra start');
    expect(warnings(lab).filter((text) => !text.includes('network'))).toEqual([]);
    expect(await vtysh(lab, 'a', 'show ip route bgp')).toContain('B>* 2.0.0.0/8');
    const prompt = new LabPrompt(() => lab.world);
    const labels = ['a', 'telnet localhost bgpd', 'wrong', 'zebra', 'enable', 'conf t'].map((line) => {
      prompt.read(line);
      return prompt.label;
    });
    expect(labels.slice(1)).toEqual(['Password: ', 'Password: ', 'bgpd> ', 'bgpd# ', 'bgpd(config)# ']);
  });

  it('starts daemons by hand, and from a daemons file that sed has edited', async () => {
    const files = { '/etc/frr/frr.conf': 'router bgp 7' };
    for (const startup of [
      '/usr/lib/frr/zebra -d; /usr/lib/frr/bgpd -d; vtysh -b',
      'sed -i s/bgpd=no/bgpd=yes/ /etc/frr/daemons; /usr/lib/frr/frrinit.sh start',
    ]) {
      expect(await vtysh(await pairWith(files, files, startup), 'a', 'sh run')).toContain('router bgp 7');
    }
  });

  it('keeps over a restart only what was written, on a node from YAML too', async () => {
    const lab = labOf('routers: { a: { ospf: true }, b: { ospf: true } }\nlinks: [[a, b]]');
    await vtysh(lab, 'a', 'conf t', 'ip route 1.0.0.0/8 Null0');
    await lab.result('a: systemctl restart frr');
    expect(await vtysh(lab, 'a', 'sh run')).not.toContain('1.0.0.0/8');
    await vtysh(lab, 'a', 'conf t', 'ip route 2.0.0.0/8 Null0', 'do write');
    await lab.result('a: systemctl restart frr');
    await lab.result('wait converged');
    expect(await vtysh(lab, 'a', 'sh ip route static', 'sh ip ospf nei')).toMatch(
      /S>\* 2\.0\.0\.0\/8.*Full/s,
    );
  });
});

it("keeps vtysh's mode at the prompt", async () => {
  const lab = await pairWith(frrFiles(A));
  const prompt = new LabPrompt(() => lab.world);
  const labels = [];
  for (const line of [
    'a: vtysh',
    'conf t',
    'router bgp',
    'address-family ipv4',
    'no net 10.0.0.0/24',
    'int eth1',
    'end',
  ]) {
    const { step } = prompt.read(line);
    if (step) await lab.result(step);
    labels.push(prompt.label!.slice(1, -2));
  }
  expect(labels).toEqual([
    '',
    '(config)',
    '(config-router)',
    '(config-router-af)',
    '(config-router-af)',
    '(config-if)',
    '',
  ]);
  expect(await vtysh(lab, 'a', 'sh run')).not.toContain('network 10');
  expect(prompt.read('show ip f?').text).toBe('  forwarding  IP forwarding status');
});

it('removes a whole route map, with the entries that the same call has made', async () => {
  const lab = await pairWith(frrFiles('route-map M permit 10\nroute-map N permit 10\nroute-map O deny 5\n'));
  const lines = ['no route-map O', 'route-map M deny 20', 'no route-map M', 'route-map M permit 30'];
  await vtysh(lab, 'a', 'configure terminal', ...lines);
  expect((await vtysh(lab, 'a', 'show running-config')).match(/^route-map.*/gm)).toEqual([
    'route-map M permit 30',
    'route-map N permit 10',
  ]);
});
