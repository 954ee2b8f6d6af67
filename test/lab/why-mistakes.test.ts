// Students' mistakes that show at another node, or in another layer. The networks and their labels are model-written.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { labOf, runOk } from '../support/lab.ts';

async function ask(network: string, right: string, wrong: string, line: string) {
  const text = readFileSync(new URL(`why-networks/${network}.yaml`, import.meta.url), 'utf8');
  expect(text).toContain(right);
  const lab = labOf(text.replace(right, wrong));
  const steps = line.split('; ');
  await runOk(lab, ['wait 90s', ...steps.slice(0, -1)]);
  return lab.result<any>(steps.at(-1)!);
}

test.each([
  ['ring', ', redistribute: [static]', '', 'pupil: why boiler', /^fir .* does not redistribute static/],
  [
    'ring',
    '10.4.0.0/24, 10.9.0.0/24',
    '10.9.0.0/24',
    'pupil: why head',
    /^elm .*RIP is not enabled on cellar/,
  ],
  [
    'ring',
    'routes: { default: 10.5.0.1 }',
    'routes: { 10.0.0.0/16: 10.5.0.1 }',
    'head: why boiler',
    /^shed has no route to 10.3.0.0/,
  ],
  [
    'merger',
    'ospf metric 2',
    'ospf metric 16',
    'clerk: why 10.1.8.10',
    /^seam redistributes .* with metric 16/,
  ],
  ['merger', '10.1.8.10/24', '10.1.8.10', 'dev: why 192.168.1.10', /^dev has a wrong mask/],
  [
    'merger',
    '192.168.1.1/24 dev eth0, ip addr add 192.168.100.1/30 dev eth1',
    '192.168.1.1/24 dev eth1, ip addr add 192.168.100.1/30 dev eth0',
    'clerk: why 10.1.8.10',
    /^old1 has swapped the addresses/,
  ],
  [
    'six',
    "gateway: '2001:db8:a2::1'",
    "gateway: '2001:db8:a2::10'",
    'nas: why 2001:db8:c::80',
    /^nas has a wrong gateway/,
  ],
  [
    'broker',
    'prefix 2001:db8:10::/64',
    'prefix 2001:db8:1::/64',
    'tablet: why 2001:db8:20::80',
    /^cpe advertises the prefix 2001:db8:1::/,
  ],
  [
    'broker',
    'ip6tables -A INPUT -p icmpv6 -j ACCEPT',
    '',
    'tablet: why 2001:db8:20::80',
    /^cpe drops neighbour discovery/,
  ],
  [
    'broker',
    'remote 198.51.100.2 ttl',
    'remote 198.51.100.1 ttl',
    'tablet: why 2001:db8:20::80',
    /may be meant to be 198.51.100.2/,
  ],
  [
    'bridges',
    'vid 40 dev eth1 pvid untagged',
    'vid 40 dev eth1',
    'red: why 10.40.0.5',
    /the port eth1 of swb sends them so/,
  ],
  [
    'bridges',
    'type vlan id 40',
    'type vlan id 4',
    'red: why 10.40.0.5',
    /^rtr tags the frames of eth0.40 for VLAN 4,/,
  ],
  ['bridges', 'ip link set eth0 master sw', '', 'red: why 10.40.0.5', /^swb has not made eth0 a port/],
  [
    'floors',
    '[ground, upper], trunk: [10, 20]',
    '[ground, upper], trunk: [10]',
    'link riser3 down; wait 1m; books: why payroll',
    /fails too: the trunk riser2/,
  ],
  [
    'pair',
    'gateway: 10.7.0.254',
    'gateway: 10.7.0.2',
    'node left crash; wait 1m; desk: why erp',
    /^desk's gateway is left's own/,
  ],
  [
    'pair',
    'members: [left, right]',
    'members: [left]',
    'node left crash; wait 1m; desk: why erp',
    /^right is no member/,
  ],
  [
    'alive',
    '10.7.0.1/24 dev eth0',
    '10.7.0.11/24 dev eth0',
    'node ka crash; wait 1m; desk: why 10.8.0.9',
    /^kb's virtual router 7 has 10.7.0.11/,
  ],
  [
    'alive',
    ', service keepalived start',
    '',
    'node ka crash; wait 1m; desk: why 10.8.0.9',
    /^kb has a keepalived.conf/,
  ],
  [
    'shop',
    'iptables -A FORWARD -m conntrack --ctstate ESTABLISHED,RELATED -j ACCEPT',
    '',
    'buyer: why http://203.0.113.2/',
    /^wall.*not its answer/,
  ],
  [
    'shop',
    '-A FORWARD -i eth2',
    '-A INPUT -i eth2',
    'staff: why 203.0.113.77',
    /^wall.*; wall.*is in the chain INPUT/,
  ],
  [
    'shop',
    '-o eth1 -p tcp --dport',
    '-o eth1 -p tcp --sport',
    'buyer: why http://203.0.113.2/',
    /^wall.*; wall.*nearly accepts the packet, but its source port/,
  ],
  [
    'shop',
    'POSTROUTING -o eth0',
    'POSTROUTING -o eth2',
    'staff: why 203.0.113.77',
    /^wall did not translate/,
  ],
  [
    'shop',
    '172.16.1.12:80',
    '172.16.1.21:80',
    'buyer: why http://203.0.113.2/',
    /^wall's NAT forwards to 172.16.1.21/,
  ],
  [
    'shop',
    'iptables -P FORWARD DROP',
    'true',
    'app2: why http://203.0.113.2/',
    /^wall .* must translate the source too/,
  ],
  [
    'shop',
    '{ 192.168.5.0/24; local',
    '{ 192.168.50.0/24; local',
    'staff: why http://app.shop.test/',
    /^names has the zone .*allow-query/,
  ],
  ['overlay', 'ip route add 10.1.0.0/24 dev tun0', '', 'ola: why kari', /^bergen .* through its tunnel tun0/],
  [
    'ixp',
    'set community 200:1 add',
    'set community 200:11 add',
    'prof: why 30.3.0.9',
    /200:11, which pe1 sets/,
  ],
  [
    'ixp',
    'set community 200:80',
    'set as-path prepend 100 100',
    'prof: why 30.3.0.9',
    /AS path \(100 100 100\) fails as-path list CUST/,
  ],
  [
    'clinic',
    'trunk: [11, 12]',
    'trunk: [12]',
    'nurse: why infra',
    /^nurse is cut off from l3: the trunk riser/,
  ],
  ['clinic', 'servers: [10.12.0.67]', 'servers: [10.12.0.76]', 'nurse: why infra', /l3 relays to 10.12.0.76/],
  ['vx', 'brctl addif lan seg', '', 'vm1: why 10.5.0.2', /^tor2's tunnel seg is in no bridge/],
  [
    'vx',
    'ip route add 172.31.1.0/30 via 172.31.2.1',
    '',
    'vm1: why 10.5.0.2',
    /^tor2 has no route to 172.31.1.0/,
  ],
  ['vx', '-p udp', '-p tcp', 'vm1: why 10.5.0.2', /^spine's firewall/],
  ['vx', 'brctl addif lan eth1', '', 'vm1: why 10.5.0.2', /^tor2 has not made eth1 a port/],
  ['vx', 'ip link set lan up', '', 'vm1: why 10.5.0.2', /^tor2 has set lan down/],
  [
    'home',
    '--to-source 81.0.0.2',
    '--to-source 81.0.0.22',
    'tv: why 82.0.0.53',
    /^box's NAT gives requests the source 81.0.0.22/,
  ],
  [
    'home',
    '192.168.0.50,192.168.0.99',
    '192.168.1.50,192.168.1.99',
    'tv: why 82.0.0.53',
    /box has no DHCP pool for A/,
  ],
  [
    'school',
    'gate1: 172.20.9.14 }',
    'gate1: 172.20.9.15 }',
    'clerk: why shop1',
    /^gate1 has a wrong address: .* broadcast/,
  ],
  [
    'pool',
    'isp: 82.0.0.1, edge: 82.0.0.2 }',
    'isp: 82.0.0.1/4, edge: 82.0.0.2/4 }',
    'web1: why guest',
    /^edge's mask on wan is too short/,
  ],
  [
    'school',
    '[172.20.9.5, { via: 172.20.9.9, distance: 50 }]',
    '172.20.9.5',
    'link cable2 down; coach: why clerk',
    /^[^;]*; the way by annex1 works, but gym1 has no static route/,
  ],
  [
    'school',
    '{ in: cable4 }',
    '{ out: cable4 }',
    'clerk: why shop1',
    /rule 1 .* only in the opposite direction/,
  ],
  [
    'school',
    'test: 172.20.1.53 }',
    'test: 172.20.1.35 }',
    'coach: why moodle',
    /^cache1's primary .* which no node has/,
  ],
  ['school', ' school.test: |', ' shool.test: |', 'coach: why moodle', /^name1 has a zone named shool.test./],
  ['school', 'CNAME  moodle', 'CNAME  moodel', 'coach: why learn', /name1's CNAME record .* name1's zone/],
  [
    'school',
    'books.test.    NS   ns.books.test.',
    '',
    'clerk: why www.books.test',
    /^apex1's zone . has no delegation of books.test., which shelf1/,
  ],
  [
    'school',
    '[198.18.0.8] } }',
    '[198.18.0.4] } }',
    'clerk: why www.books.test',
    /^cache1's forwarders name 198.18.0.4/,
  ],
  [
    'school',
    '',
    '',
    'name1: set services dns zones school.test "@ SOA ns admin 7 1h 10m 1w 5m\n@ NS ns\nwiki A 172.20.1.80"; coach: why wiki',
    /^name1 has changed wiki.* has not raised the zone's serial/,
  ],
  [
    'shop',
    'type master;',
    'type master',
    'staff: why app.shop.test',
    /^names has a mistake in a file: missing ';' before 'file', so named does not start \(\S+:33\)$/,
  ],
  [
    'shop',
    'A 172.16.1.53',
    'A 172.16.1.533',
    'staff: why app.shop.test',
    /^names has the zone shop.test., but .* not `172.16.1.533`/,
  ],
  [
    'shop',
    '192.168.5.120;',
    '192.168.5.120',
    'staff: why 172.16.1.11',
    /^wall has a mistake in a file: semicolon expected/,
  ],
  [
    'shop',
    'start nginx] }',
    'start nginx], files: { /etc/nginx/nginx.conf: "http { listen 80 }" } }',
    'staff: why http://172.16.1.12/',
    /^app2 has a mistake in a file/,
  ],
  [
    'broker',
    'AdvSendAdvert on;',
    'AdvSendAdvert on',
    'tablet: why 2001:db8:20::80',
    /^cpe has a mistake in a file/,
  ],
  [
    'merger',
    'redistribute rip',
    'redistribute rpi',
    'dev: why 192.168.1.10',
    /; seam has a line that was refused: % Unknown command: redistribute rpi \(\S+:21\)$/,
  ],
  ['hub', 'ip link set g2 master br0', '', 'two: why 10.5.0.1', /^hub's tunnel g2 is in no bridge/],
  ['pool', 'gateway: 84.0.0.1', 'gateway: 84.0.0.2', 'web1: why guest', /^guest has a wrong gateway/],
  [
    'pool',
    'default: 10.1.0.1',
    'default: 10.1.0.3',
    'guest: why http://82.0.0.2/',
    /^core's next hop 10.1.0.3 takes web.'s answers past edge/,
  ],
  [
    'school',
    ', searchDomain: school.test',
    '',
    'coach: why learn',
    /^coach has no search domain, so learn does not become learn.school.test.$/,
  ],
  [
    'port',
    '50.0/24: 10.50.1.2',
    '5.0/24: 10.50.1.2',
    'ledger1: why sven',
    /^yard1 has a static route to 192.168.5.0/,
  ],
  [
    'port',
    'Links: [quay1]',
    'Links: [pier1]',
    'ledger1: why radar1',
    /^the virtual link from hall2 to pier1 is down/,
  ],
  ['carrier', 'routes: { 9.9.9.9/32: 192.0.2.10 }', '', 'petra: why cloud1', /^gw1 has no route to 9.9.9.9/],
  ['carrier', 'loopback: 10.254.0.3', 'loopback: 10.254.0.2', 'petra: why dirk', /^duplicate OSPF router ID/],
])('in %s, with "%s" as "%s", `%s` leads with the mistake', async (network, right, wrong, steps, cause) => {
  const { reached, causes } = await ask(network, right, wrong, steps);
  expect(reached).toBe(false);
  expect(causes.join('; ')).toMatch(cause);
});

test.each([
  ['shop', 'buyer: why http://203.0.113.2/'],
  [
    'shop',
    'app2: iptables -t nat -A OUTPUT -d 9.9.9.9 -j DNAT --to-destination 172.16.1.11; app2: why http://9.9.9.9/',
  ],
  [
    'shop',
    'wall: iptables -P FORWARD ACCEPT; wall: iptables -t nat -A POSTROUTING -s 172.16.1.0/24 -j MASQUERADE; app2: why http://203.0.113.2/',
  ],
  ['vx', 'vm1: why 10.5.0.2'],
  [
    'pool',
    'web1: ping -c 1 guest; web2: ping -c 1 guest; link wan set loss=10%; guest: why http://82.0.0.2/',
  ],
])('in %s, `%s` blames nothing', async (network, steps) => {
  expect(await ask(network, '', '', steps)).toMatchObject({ reached: true, causes: [] });
});

test("RIP's key 1 is the key that has no number", () => {
  const lab = labOf(`
routers:
  a: { rip: { authentication: { password: x } } }
  b: { rip: { authentication: { password: x, keyId: 1 } } }
links: [[a, b]]
`);
  expect(lab.world.plan.warnings).toEqual([]);
});
