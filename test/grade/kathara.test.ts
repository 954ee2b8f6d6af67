import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { readCorrection } from '../../src/grade/correction/source.ts';
import { handoutOf } from '../../src/grade/handout.ts';
import { Marker } from '../../src/grade/marking.ts';
import { formatMark } from '../../src/grade/reports/text.ts';
import { selfTest } from '../../src/grade/self-test.ts';
import { readLab } from '../../src/grade/source.ts';
import { folderWith } from '../support/lab.ts';
import { markOf, within } from './support.ts';

const CONF = 'a[0]=L\nr[0]=L\nr[1]=R\nb[0]=R\n';

describe('a lab whose starter is a Kathará folder', () => {
  const starter = (net: string) => ({
    'lab.conf': CONF,
    'a.startup': `ip addr add 10.${net}.1.2/24 dev eth0\n`,
    'r.startup': `ip addr add 10.${net}.1.1/24 dev eth0\nip addr add 10.0.2.1/24 dev eth1\n`,
    'b.startup': 'ip addr add 10.0.2.2/24 dev eth0\nip route add default via 10.0.2.1\n',
  });
  const solved = (net: string) => `${starter(net)['a.startup']}ip route add default via 10.${net}.1.1\n`;
  const lab = {
    'README.md': '# Gateway\n',
    ...within('starter', starter('__NET__')),
    'solution/a.startup': solved('__NET__'),
    'wrong/itself/wrong.yaml':
      'mistake: m\nfails: reach\nedits: { file: a.startup, replace: .1.1, with: .1.9 }',
    'wrong/rewired/wrong.yaml':
      'mistake: m\nrefused: lab.conf\nedits: { file: lab.conf, replace: "b[0]=R", with: "b[0]=L" }',
    'lab.yaml': `title: Gateway
variants: { NET: [7, 8] }
files: [a.startup, a/*]
stages:
  - name: All
    checks:
      - id: reach
        title: a reaches b
        faults: [[], [link L* down, link L* up]]
        steps: [wait 1s, { a: ping -c 1 10.0.2.2, expect: { received: 1 } }]
`,
  } as Record<string, string>;

  test('is handed out, and proves itself on each variant', async () => {
    const source = readLab(folderWith(lab));
    expect(Object.fromEntries(handoutOf(source, undefined))).toEqual({
      'README.md': '# Gateway\n',
      ...starter('7'),
    });
    const proofs = [];
    for await (const { ok, message } of selfTest(source)) proofs.push(ok || message);
    expect(proofs).toEqual(Array(6).fill(true));
  });

  test("feedback has the student's skipped line, and only their own files may change", async () => {
    const slip = await markOf(lab, {
      ...starter('7'),
      'a.startup': solved('7').replace('default via', 'default gw'),
    });
    expect(slip.score).toBe(0);
    expect(formatMark(slip, false)).toMatch(
      /see it: hoplab dash .*lab\.conf[^]*^a\.startup:2: warning: skipped: /m,
    );
    const right = { ...starter('7'), 'a.startup': solved('7') };
    expect(
      await markOf(lab, { ...right, 'lab.conf': `# Mine\n${CONF.replace('=R', '="R"')}` }),
    ).toMatchObject({ score: 1 });
    expect(await markOf(lab, { ...starter('7'), ...within('a/again', right) })).toMatchObject({ score: 1 });
    expect((await markOf(lab, { ...right, 'r.startup': 'true' })).refused).toContain(
      'r.startup: this lab does not let',
    );
    expect(
      await markOf(lab, { ...starter('7'), 'shared.startup': 'ip route add default via 10.7.1.1' }),
    ).toMatchObject({
      score: 0,
      notes: [expect.stringContaining('not read: shared.startup')],
    });
  });
});

describe('a marking file of kathara-lab-checker', () => {
  const router = (own: number, other: number) => `router bgp ${own}
 no bgp ebgp-requires-policy
 no bgp network import-check
 neighbor 10.0.0.${other} remote-as ${other}
 network ${own}.0.0.0/8
router ospf
 ospf router-id ${own}.${own}.${own}.${own}
 network 10.0.0.0/24 area 0
 redistribute bgp
`;
  const zone = '$TTL 60\n@ SOA ns. admin. 1 1h 1h 1w 1m\n@ NS ns.\nns. A 10.0.0.2\nweb. A 10.0.0.2\n';
  const RIGHT = {
    'lab.conf': 'r1[0]=A\nr2[0]=A\nr1[sysctl]="net.ipv4.ip_forward=1"\nr1[ipv6]=true\n',
    'r1.startup': 'ip addr add 10.0.0.1/24 dev eth0\nsystemctl start frr\n',
    'r2.startup':
      'ip addr add 10.0.0.2/24 dev eth0\nsystemctl start frr\nsystemctl start named\nsystemctl start apache2\n',
    'r1/etc/frr/daemons': 'bgpd=yes\nospfd=yes\n',
    'r2/etc/frr/daemons': 'bgpd=yes\nospfd=yes\n',
    'r1/etc/frr/frr.conf': router(1, 2),
    'r2/etc/frr/frr.conf': router(2, 1),
    'r1/etc/resolv.conf': 'nameserver 10.0.0.2\n',
    'r2/etc/bind/named.conf': 'zone "." { type master; file "/etc/bind/db.root"; };\n',
    'r2/etc/bind/db.root': zone,
    'r2/var/www/html/index.html': 'Hello there',
  };
  const WRONG = {
    'lab.conf': 'r1[0]=B\nr3[0]=A\n',
    'r1.startup': 'ip addr add 10.0.0.1/25 dev eth0\nip addr add 10.9.9.9/32 dev eth0\nsystemctl start frr\n',
    'r1/etc/frr/daemons': 'bgpd=yes\nripd=yes\n',
    'r1/etc/frr/frr.conf': 'router bgp 1\n neighbor 10.0.0.3 remote-as 2\n redistribute connected\n',
  };
  const CORRECTION = `convergence_time: 60
lab_inline: |
  r1[0]=A
  r2[0]=A
test:
  requiring_startup: [r2]
  ipv6_enabled: [r1]
  sysctls: { r1: [net.ipv4.ip_forward=1] }
  ip_mapping: { r1: { 0: 10.0.0.1/24 }, r2: { eth0: 10.0.0.2/24 } }
  daemons: { r1: [ospfd, '!ripd', sciond] }
  reachability: { r1: [10.0.0.2, '!10.9.9.9'] }
  kernel_routes: { r1: [[2.0.0.0/8, [10.0.0.2]]] }
  protocols:
    bgpd:
      peerings: { r1: [10.0.0.2] }
      neighbors: { r1: [{ ip: 10.0.0.2, asn: 2 }] }
      networks: { r1: [1.0.0.0/8] }
      routes: { r1: [{ route: 2.0.0.0/8, aspath: [[2]] }, { route: 1.0.0.0/8, aspath: [['']] }] }
      injections: { r1: ['!connected'] }
      evpn: { evpn_sessions: { r1: [eth0] } }
    ospfd:
      neighbors: { r1: [{ router_id: 2.2.2.2, state: FULL }] }
      routes: { r1: [{ route: 10.0.0.0/24 }] }
      interfaces: { r1: { eth0: { state: Backup, cost: 10, area: 0.0.0.0, timerMsecs: 10000 } } }
      injections: { r1: [bgp] }
    sciond: { address: { r1: '42-ffaa:1:1,127.0.0.1' } }
  applications:
    dns:
      authoritative: { .: [10.0.0.2] }
      local_ns: { 10.0.0.2: [r1] }
      records: { A: { web: [10.0.0.2] } }
      reachability: { web: [r1] }
    http: { r1: [{ url: 'http://web/', regex_body: '(?i)^hello' }, { url: 'http://web/x', status_code: 404 }] }
  custom_commands:
    r1:
      - { command: "cat /etc/resolv.conf | grep -c 'nameserver 10'", output: 1, exit_code: 0 }
      - { command: ip route, regex_match: '(?P<net>2\\.0\\.0\\.0)/8' }
`;
  const markerOf = (text: string) =>
    new Marker(readCorrection(join(folderWith({ 'c.yaml': text }), 'c.yaml')));
  const having = ({ checks }, status: string) =>
    checks.filter((check) => check.status === status).map(({ id }) => id);
  const NOT_RUN = ['daemon-r1-sciond', 'other-protocols-bgpd-evpn', 'other-protocols-sciond-address'];

  test('each kind of test passes right work and fails wrong work, or is not run', async () => {
    const marker = markerOf(CORRECTION);
    const right = await marker.mark({ folder: folderWith(RIGHT) });
    expect(right.checks.filter(({ status }) => status === 'failed')).toEqual([]);
    expect(having(right, 'not run')).toEqual(NOT_RUN);
    expect(right).toMatchObject({ score: right.checks.length - 3, maxScore: right.checks.length - 3 });
    const wrong = await marker.mark({ folder: folderWith(WRONG) });
    expect(having(wrong, 'passed')).toEqual(['device-r1']);
    expect(having(wrong, 'not run')).toEqual(NOT_RUN);
  });

  test('a command that is only skipped is not run, while a missing script fails', async () => {
    const marker = markerOf(
      'test: { custom_commands: { r1: [{ command: ssh r2 true, exit_code: 0 }, { command: /root/mine.sh, exit_code: 0 }] } }',
    );
    const { checks } = await marker.mark({ folder: folderWith(RIGHT) });
    expect(checks.map(({ status }) => status)).toEqual(['not run', 'failed']);
  });

  test("a student's script that says it is not emulated still fails", async () => {
    const marker = markerOf(
      'test: { custom_commands: { r1: [{ command: bash /root/mine.sh, exit_code: 0 }] } }',
    );
    const folder = folderWith({ ...RIGHT, 'r1/root/mine.sh': 'echo this is not emulated >&2\nexit 1\n' });
    expect((await marker.mark({ folder })).checks.map(({ status }) => status)).toEqual(['failed']);
  });

  test('the lab may be in a zip or a folder, beside other things', async () => {
    const marker = markerOf('test: { requiring_startup: [r1, r2] }');
    const mine = zipSync(
      Object.fromEntries(Object.entries(RIGHT).map(([name, text]) => [name, strToU8(text)])),
    );
    for (const files of [within('my/lab', RIGHT), { 'mine.zip': mine }])
      expect(
        await marker.mark({ folder: folderWith({ ...files, 'report/notes.txt': 'Hello' }) }),
      ).toMatchObject({ score: 2 });
  });

  test('JSON is read too, and a mistake in the file has its line', () => {
    expect(markerOf('{\n\t"test": {"requiring_startup": ["a"]}\n}').scheme.checks).toMatchObject([
      { id: 'startup-a' },
    ]);
    expect(() =>
      markerOf('test:\n  protocols:\n    bgpd:\n      neighbors: { r1: [{ ip: a, asn: x }] }'),
    ).toThrow(/c\.yaml:4:/);
    expect(() => markerOf('hosts: [a]')).toThrow('it has no `test`');
  });
});
