import { describe, expect, test } from 'vitest';
import { toKathara } from '../../src/dialects/kathara/export.ts';
import { Lab } from '../../src/lab/lab.ts';
import { shell } from '../nat/shell.ts';
import { folderWith, labOf, runOk, show, step } from '../support/lab.ts';
import { oneLan, pair } from '../support/networks.ts';

const SINK = { services: { iperf: {} } };

async function warm(topology: object) {
  const lab = labOf(topology);
  await runOk(lab, ['wait converged', 'a: ping -c 2 -i 0.1 b']);
  return lab;
}

/** 958 + 8 + 20 + 14 = 1,000 bytes take 8 ms at 1 Mbit/s. */
async function roundTrips(lab: Lab, options = '-c 1') {
  return (await lab.result<any>(`a: ping -i 0.000001 -s 958 ${options} b`)).rtts.map(Math.round);
}

describe("a segment's keys", () => {
  test('behind 10 Mbit/s and 1,000 packets, CoDel cuts the delay to less than a quarter', async () => {
    const link = { bandwidth: '10Mbps', delay: '10ms', queue: 1000 };
    const lab = labOf({ ...pair(link), tcp: 'cubic', hosts: { a: {}, b: SINK } });
    const [fifo, codel] = await lab.result<any>('compare queues fifo codel --run "a: iperf -t 8 b"');
    expect(20 + codel.p95Delay).toBeLessThan((20 + fifo.medianDelay) / 4);
    expect(codel.bitsPerSecond).toBeGreaterThan(0.95 * fifo.bitsPerSecond);
  });

  test.each(['-4', '-6'])('with ECN, a queue slows TCP down and loses nothing (%s)', async (family) => {
    const link = { bandwidth: '2Mbps', delay: '10ms', queue: 1000, qdisc: 'fq_codel' };
    const tcp = { congestion: 'cubic', ecn: true };
    await runOk(labOf({ ...pair(link), tcp, ipv6: true, hosts: { a: {}, b: SINK } }), [
      'wait converged',
      'record flows',
      `a: iperf ${family} -t 6 b`,
      step('show flows', { lost: 0, marked: '> 5', medianDelay: '< 30', bitsPerSecond: '> 1.7e6' }),
    ]);
  });

  test.each([
    ['gre', 'ip tunnel add tun0 mode gre local $1 remote $2'],
    ['ipip', 'ip tunnel add tun0 mode ipip local $1 remote $2'],
    ['vxlan', 'ip link add tun0 type vxlan id 5 local $1 remote $2 dstport 4789'],
  ])('a mark on the outer packet of %s reaches TCP (RFC 6040 §4)', async (_, command) => {
    const members = { a: '10.0.0.1', b: '10.0.0.2' };
    const link = {
      members,
      subnet: '10.0.0.0/24',
      bandwidth: '2Mbps',
      delay: '10ms',
      queue: 1000,
      qdisc: 'fq_codel',
    };
    const end = (own: number, other: number) => ({
      startup: `${command.replace('$1', `10.0.0.${own}`).replace('$2', `10.0.0.${other}`)}
        ip link set tun0 mtu 1400 up
        ip address add 10.9.0.${own}/24 dev tun0`,
    });
    const hosts = { a: end(1, 2), b: { ...end(2, 1), ...SINK } };
    await runOk(labOf({ links: [link], hosts, tcp: { congestion: 'cubic', ecn: true } }), [
      'record flows',
      'a: iperf -t 4 10.9.0.2',
      step('show flows', { lost: 0, marked: '> 3', medianDelay: '< 30', bitsPerSecond: '> 1.6e6' }),
    ]);
  });

  test.each([
    ['prio', 'ef', 'cs4'],
    ['{ prio: { bands: [[cs1], [ef, af11]] } }', 'cs1', '0xb8'],
  ])('%s sends %s before %s', async (qdisc, high, low) => {
    const lab = await warm(pair({ bandwidth: '1Mbps' }));
    await runOk(lab, [
      `link a-b set qdisc=${qdisc}`,
      `a: ping -c 20 -i 0.000001 -s 958 -Q ${low} b &`,
      'wait 1ms',
      step(`a: ping -c 1 -Q ${high} b`, { rtts: ['< 30'] }),
      step('a: ping -c 1 b', { rtts: ['> 130'] }),
    ]);
  });

  test("a member's keys hold for what it sends, and can be changed and saved", async () => {
    const members = { a: { bandwidth: '1Mbps', delay: '30ms' }, b: {} };
    const lab = await warm(pair({ members, bandwidth: '8Mbps', delay: '5ms' }));
    expect(await roundTrips(lab)).toEqual([8 + 30 + 1 + 5]);
    await runOk(lab, [
      'a: unset interface a-b delay',
      'b: set interface a-b qdisc codel',
      'link a-b set delay=2ms',
    ]);
    expect(await roundTrips(lab)).toEqual([8 + 2 + 1 + 2]);
    const again = await warm(show(lab, 'show config'));
    expect(await roundTrips(again)).toEqual([13]);
    expect((await shell(again, 'b', 'tc qdisc show dev a-b')).output).toMatch(/^qdisc codel 0: root/);
  });

  test("a member's keys hold on a cable to a switch too", async () => {
    const lab = await warm({
      hosts: ['a', 'b'],
      switches: { s: { stp: false } },
      links: [
        ['a', 's'],
        ['b', 's'],
      ],
    });
    await runOk(lab, ['a: set interface a-s delay 30ms', 'link b-s set qdisc=codel']);
    expect(await roundTrips(lab)).toEqual([30 + 3]);
  });

  test('why names the direction that loses', async () => {
    const lab = labOf(pair({ members: { a: {}, b: { loss: '100%' } } }));
    await runOk(lab, [step('a: why b', { causes: ['a-b loses 100% of the frames from b'] })]);
  });

  test('losses come in bursts of the mean length, and make up the stationary share', async () => {
    const lab = await warm(pair());
    await runOk(lab, ['a: set interface a-b burstLoss { start: 10%, end: 20% }']);
    const times: number[] = [];
    lab.world.network.dropped.on(lab.world.scope, () => times.push(lab.world.sim.now));
    await runOk(lab, ['a: ping -c 5000 -i 0.001 b', step('show drops', [{ reason: 'burst-loss' }])]);
    const bursts = times.filter((time, index) => time - times[index - 1] !== 1e6).length;
    // Three standard errors, for about 330 bursts.
    expect(Math.abs(times.length / 5000 - 1 / 3)).toBeLessThan(0.05);
    expect(Math.abs(times.length / bursts - 5)).toBeLessThan(0.75);
  });

  test('a discipline on a large LAN still floods to all, and a cut empties it', async () => {
    const names = ['a', 'b', ...Array.from({ length: 20 }, (_, index) => `h${index}`)];
    const lab = await warm(oneLan(names, { qdisc: 'fq_codel', bandwidth: '1Mbps' }));
    await runOk(lab, [
      step('h19: ping -c 1 h3', { received: 1 }),
      'a: ping -c 9 -i 0.000001 -s 958 b &',
      'wait 4ms',
      'link lan down',
    ]);
    expect(lab.world.segment('lan').queued).toBe(0);
  });

  test.each([
    ['codle', 'did you mean `codel`'],
    ['{ codel: { targt: 1ms } }', 'did you mean `target`'],
    ['{ codel: {}, red: {} }', 'exactly one of'],
    ['{ red: { min: 9, max: 3 } }', '`min` must be less than `max`'],
    ['{ prio: { bands: [ef, 46] } }', 'listed twice'],
    ['tbf', 'rate: the value is missing'],
  ])('`qdisc: %s` is refused', (qdisc, message) => {
    expect(() => labOf(`hosts: [a, b]\nlinks:\n  - members: [a, b]\n    qdisc: ${qdisc}`)).toThrow(message);
  });
});

describe('tc', () => {
  const NESTED = [
    'a: tc qdisc add dev a-b root handle 1:0 netem delay 100ms',
    'a: tc qdisc add dev a-b parent 1:1 handle 10: tbf rate 1mbit buffer 1000 limit 3000',
  ];

  test('netem delays and tbf inside it shapes, until they are changed or deleted', async () => {
    const lab = await warm(pair());
    await runOk(lab, NESTED);
    expect(await roundTrips(lab, '-c 9')).toEqual([102, 110, 118, 126]);
    expect((await shell(lab, 'a', 'tc -s qdisc show dev a-b')).output.split('\n').slice(0, 5)).toEqual([
      'qdisc netem 1: root refcnt 2 limit 1000 delay 100ms',
      ' Sent 4000 bytes 4 pkt (dropped 5, overlimits 0 requeues 0) ',
      ' backlog 0b 0p requeues 0',
      'qdisc tbf 10: parent 1:1 rate 1Mbit burst 1000b lat 16ms ',
      expect.stringContaining(' Sent 4000 bytes 4 pkt (dropped 5, '),
    ]);
    await runOk(lab, ['a: tc qdisc change dev a-b root netem delay 20ms']);
    expect(await roundTrips(lab, '-c 2')).toEqual([22, 30]);
    expect(await roundTrips(await warm(show(lab, 'show config')), '-c 2')).toEqual([22, 30]);
    await runOk(lab, ['a: tc qdisc del dev a-b root']);
    expect(await roundTrips(lab, '-c 2')).toEqual([2, 2]);
  });

  test("a crash forgets it, and the segment's own queue is back", async () => {
    const lab = await warm(pair({ qdisc: 'red' }));
    await runOk(lab, [...NESTED, 'node a restart']);
    expect((await shell(lab, 'a', 'tc qdisc show dev a-b')).output).toMatch(/^qdisc red 0: root[^\n]*\n$/);
  });

  test('a filter sends one destination to a band with its own netem', async () => {
    const lab = await warm(oneLan(['a', 'b', 'c'], { subnet: '10.0.0.0/24' }));
    await runOk(lab, [
      'a: tc qdisc add dev lan root handle 1: prio',
      'a: tc qdisc add dev lan parent 1:3 handle 30: netem delay 200ms',
      'a: tc filter add dev lan protocol ip parent 1:0 prio 3 u32 match ip dst 10.0.0.2/32 flowid 1:3',
      step('a: ping -c 1 b', { rtts: ['> 200'] }),
      step('a: ping -c 1 c', { rtts: ['< 2'] }),
    ]);
  });

  test('works on a bridge, and goes with it', async () => {
    const lab = labOf(pair({ members: { a: 'none', b: '10.0.0.2/24' } }));
    const bridge =
      'a: ip link add br0 type bridge; ip link set a-b master br0; ip link set br0 up; ip address add 10.0.0.1/24 dev br0';
    await runOk(lab, [bridge, 'a: tc qdisc add dev br0 root netem delay 50ms', 'wait 1s', 'a: ping -c 1 b']);
    expect(await roundTrips(lab)).toEqual([52]);
    await runOk(lab, ['a: ip link del br0', bridge, 'a: tc qdisc add dev br0 root netem']);
  });

  test.each([
    ['netem loss 100%', "netem on r's eth0 loses 100% of its frames"],
    [
      'tbf rate 1mbit burst 1000 latency 5ms',
      "tbf on r's eth0 has a `burst` of 1000 bytes, so no larger frame can ever pass",
    ],
  ])('why names the line of a Kathará lab with `%s`', async (queue, cause) => {
    const lab = Lab.load(
      folderWith({
        'lab.conf': 'a[0]=A\nr[0]=A\n',
        'a.startup': 'ip address add 10.0.0.1/24 dev eth0\n',
        'r.startup': `ip address add 10.0.0.2/24 dev eth0\ntc qdisc add dev eth0 root handle 1: ${queue}\ntc qdisc add dev eth0 parent 1:1 pfifo\n`,
      }),
    );
    const [result] = await lab.run('a: why 10.0.0.2');
    lab.close();
    expect(result.result).toMatchObject({ causes: [expect.stringContaining(cause)] });
    expect(result.text()).toContain('r.startup:2');
  });

  test.each(['fifo', 'red', 'codel', 'fq_codel', 'prio', { tbf: { rate: '1Mbps', qdisc: 'codel' } }])(
    'a link with %j is exported as commands that give its delay and its rate',
    async (qdisc) => {
      const link = { qdisc, bandwidth: '1Mbps', delay: '20ms', members: { a: '10.0.0.1', b: '10.0.0.2' } };
      const { world } = labOf(pair(link));
      const lab = Lab.load(folderWith(Object.fromEntries(toKathara(world.plan, world.features).files)));
      const { rtts } = await lab
        .result<any>('a: ping -c 1 10.0.0.2')
        .then(() => lab.result('a: ping -c 6 -i 0.000001 -s 958 10.0.0.2'));
      expect(show(lab, 'show warnings')).toEqual([]);
      lab.close();
      // A full bucket lets the first frame go at once.
      expect([rtts[0], rtts[5] - rtts[4]].map(Math.round)).toEqual([qdisc === 'fifo' ? 56 : 40, 8]);
    },
  );
});
