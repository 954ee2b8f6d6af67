import { describe, expect, it } from 'vitest';
import { keyReplicas } from '../../src/apps/stores/kv/overlay.ts';
import { spaceTime } from '../../src/text/space-time.ts';
import { app } from '../../src/feature/app.ts';
import { nodeCommand } from '../../src/feature/command.ts';
import type { Feature } from '../../src/feature/feature.ts';
import { SECOND } from '../../src/sim/time.ts';
import { atOnce } from '../../src/sim/work.ts';
import { widthOf } from '../../src/text/width.ts';
import { keyOf } from '../../src/ui/keys.ts';
import { PacketLog } from '../../src/ui/record/packets.ts';
import { rowsSince } from '../../src/ui/widgets/changes.ts';
import { labOf } from '../support/lab.ts';
import { dash, LARGE, NOISY } from './support.ts';

const NAT = {
  routers: { gateway: { nat: { outside: 'wan' } } },
  hosts: { alice: {}, server: {} },
  lans: {
    lan: { subnet: '192.168.0.0/24', members: { gateway: '192.168.0.1', alice: '192.168.0.9' } },
    wan: { subnet: '203.0.113.0/24', members: { gateway: '203.0.113.1', server: '203.0.113.7' } },
  },
};

/** Each picture is a file in __snapshots__; `vitest -u` draws them again. */
function picture(screen: string, name: string) {
  return expect(`${screen}\n`).toMatchFileSnapshot(`__snapshots__/${name}.txt`);
}

it("shows a link's discipline, and what differs in one direction", async () => {
  const members = { a: { bandwidth: '1Mbps', loss: '2%' }, b: {} };
  const link = { members, bandwidth: '8Mbps', delay: '5ms', queue: 50, qdisc: 'fq_codel' };
  const { press, type } = await dash(
    { hosts: ['a', 'b'], links: [link] },
    { size: { width: 100, height: 40 } },
  );
  await type('b: tc qdisc add dev a-b root tbf rate 2mbit burst 2k limit 9000');
  const screen = await press('/', 'a-b', 'enter');
  expect(screen).toContain('0 waiting, fq_codel of 50 unless set below');
  expect(screen).toContain('from a: 1Mbps, delay 5ms, loss 2%, fq_codel of 50 with 0 waiting');
  expect(screen).toContain('from b: tbf 2Mbps of 9000 bytes with 0 waiting');
});

describe('pictures', () => {
  it('of every view at 80x24', async () => {
    const { press, type } = await dash(NOISY);
    await press('ss');
    await type('alice: iperf -n 200000 bob');
    await type('link r1-r3 down');
    await picture(await press('oo'), 'map');
    await picture(await press('?'), 'help');
    await picture(await press('escape', '/', 'r1-r2', 'enter'), 'link');
    await picture(await press('2', '/', 'icmp', 'enter'), 'packets');
    await picture(await press('3'), 'events');
    await picture(await press('5'), 'plots');
    await picture(await press('6'), 'reach');
    await picture(await press('7'), 'console');
  });

  it('at 160x48', async () => {
    const { press } = await dash(NOISY, { size: LARGE });
    await picture(await press('ss', 'o'), 'map-large');
    await picture(await press('2'), 'packets-large');
  });

  it('survive any size of terminal', async () => {
    const { dashboard, press } = await dash(NOISY, { at: 20 * SECOND });
    for (const key of '1234567?') {
      await press(key);
      for (const [width, height] of [
        [1, 1],
        [40, 12],
        [41, 40],
        [200, 12],
        [120, 33],
      ]) {
        const rows = String(dashboard.draw({ width, height })).split('\n');
        expect(rows).toHaveLength(height);
        expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(width);
      }
    }
  });
});

it.each([
  ['one host', { hosts: { alone: {} } }],
  ['no node', { name: 'empty' }],
])('takes every key on a topology of %s', async (_, topology) => {
  const { press } = await dash(topology);
  for (const view of '1234567') {
    expect(await press(view, 'xfoa+Lnebsc', 'right', 'tab', 'enter', 'escape', 'escape')).toContain('paused');
  }
});

it('draws the line of a message that was sent above the window', () => {
  const moment = (node: string, kind: 'send' | 'receive') => ({
    node,
    kind,
    message: 1,
    time: '',
    label: kind,
  });
  const options = { nodes: ['a', 'b'], before: [moment('a', 'send')] };
  expect(String(spaceTime([moment('b', 'receive')], options))).toMatch(/^ +a +b *\n +│ *[⠁-⣿]+▶ {2}receive/);
});

it('tells apart long names that begin alike', async () => {
  const names = Array.from({ length: 10 }, (_, index) => `storage-in-the-north-${index}`);
  const { press } = await dash({
    hosts: Object.fromEntries(names.map((name) => [name, {}])),
    lans: { lan: names },
  });
  expect(await press()).toMatch(/□ stor\S*…\S*north-0/);
  expect(await press('6')).toMatch(/sto\S+h-0 sto\S+h-2[^]*sto\S+h-7 sto\S+h-9 [^]*stora…orth-0/);
});

describe('a distributed system', () => {
  const cluster = {
    hosts: {
      alice: {},
      front: { services: { coordinator: { storage: 'sharding', datastores: ['d1', 'd2', 'd3'] } } },
      d1: { services: { datastore: {} } },
      d2: { services: { datastore: {} } },
      d3: { services: { datastore: {} } },
    },
    lans: { lan: ['alice', 'front', 'd1', 'd2', 'd3'] },
  };

  it("has a key's replicas marked on the store that holds it", async () => {
    const { press, type, player } = await dash(cluster);
    await type('alice: put plum ripe');
    await type('wait 1s');
    const holders = ['d1', 'd2', 'd3'].filter((name) =>
      player.session.lab.look(`${name}: show datastore`)[0].text().includes('ripe'),
    );
    expect([...keyReplicas.marks(player.world, 'alice', 'plum').nodes!.keys()]).toEqual(holders);
    expect(holders).toHaveLength(1);
    expect(await press('oo', 'v', 'plum', 'enter')).toMatch(/key replicas plum[^]*│.*plum/);
  });

  it('has its HTTP requests in Messages, and any other traffic by a filter', async () => {
    const { press, type } = await dash(cluster);
    await type('alice: put plum ripe');
    expect(await press('4')).toMatch(
      /alice +front[^]*●─+▶.* HTTP GET \/put\?key=plum[^]*◀─+●.* HTTP\/1.1 200/,
    );
    expect(await press('/', 'tcp', 'enter', 'g')).toMatch(/▶.*\[SYN\][^]*◀.*\[SYN ACK\][^]*▶.*\[ACK\]/);
  });

  it('has lines between a client and a server that are different programs, and its own tabs first', async () => {
    const { press } = await dash('transactions', { at: 45 * SECOND, node: 'bath' });
    expect(await press('tab', 'tab')).toMatch(/arp {2}txn /);
    expect(await press('a')).toMatch(/topology {2}transactions {2}messages /);
    const { press: look, type } = await dash('kv-quorum', { at: 45 * SECOND });
    await type('alice: get plum');
    expect(await look('4')).toMatch(/▶.* read from alice/);
  });
});

it('plots the recorded flows together', async () => {
  const { press, type } = await dash({
    hosts: { a: {}, b: {}, sink: { services: { iperf: {} } } },
    lans: { lan: ['a', 'b', 'sink'] },
  });
  await type('record flows');
  await type('a,b: iperf -n 100kB sink');
  expect(await press('5')).toMatch(/flows: Jain's[^]*sequence number[^]*╭ flows: congestion window[^]*[⠁-⣿]/);
});

describe('packets', () => {
  it('are followed through NAT to their delivery, and on to the answer', async () => {
    const { press, type } = await dash(NAT);
    await type('alice: ping -c 1 server');
    const request = await press('2', '/', 'icmp alice', 'enter', 'g', 'f');
    expect(request).toContain('sent on lan: 192.168.0.9 > 203.0.113.7');
    expect(request).toContain('sent on wan, translated: 203.0.113.1 > 203.0.113.7');
    expect(request).toMatch(/server +✓ delivered/);
    expect(await press('a')).toContain('sent on lan, translated: 203.0.113.7 > 192.168.0.9');
    expect(await press('1')).toMatch(/Map packet #\d+[^]*delivered/);
  });

  it('are stepped hop by hop', async () => {
    const { press } = await dash('hello');
    await press('u', 'icmp', 'enter', '2', 'f');
    expect(await press('n')).toContain('sent on west-east');
    expect(await press('n')).toContain('sent on work');
    expect(await press('n')).toContain('✓ delivered');
    expect(await press('n')).toContain('its journey is over');
  });

  it('say why they were dropped', async () => {
    const { press, type } = await dash('hello', { at: 60 * SECOND });
    await type('alice: ping -c 1 192.0.2.1');
    expect(await press('2', '/', 'dropped 192.0.2.0/24', 'enter')).toMatch(
      /west +✕ dropped: no route to 192.0.2.1/,
    );
  });
});

describe('the inspector', () => {
  it('marks the rows that have just changed', async () => {
    const { type } = await dash('hello');
    const screen = await type('set routes 172.16.0.0/16 10.0.0.2');
    expect(screen.match(/▌\S+/g)).toEqual(['▌172.16.0.0/16']);
  });

  it('does not take the passing of time for a change', () => {
    const before = atOnce(
      rowsSince(undefined, 'ADDRESS  STATE  AGE\na  reachable  1.5\nb  reachable  2\nup for 3s', 0),
    );
    const after = atOnce(
      rowsSince(before, 'ADDRESS  STATE  AGE\na  reachable  9.25\nb  stale  70\nup for 1.2m', 0),
    );
    expect(after.map(({ fresh }) => fresh)).toEqual([false, false, true, false]);
  });

  it('follows the arrows and the mouse', async () => {
    const { press, click } = await dash('hello');
    expect(await press('right')).toContain('╭ west-east ');
    expect(await press('l')).toContain('╭ east ');
    expect(await click('alice')).toContain('╭ alice ');
    expect(await click('interfaces')).toContain('10.0.1.10/24');
  });
});

describe('a feature that the dashboard has never heard of', () => {
  const counter = app({
    name: 'counter',
    deploy: () => ({ settings: {} }),
    program(host) {
      let count = 0;
      host.every(1000, () => {
        host.emit('plot', { count: ++count });
        host.log('counted', count);
        const sends = host.name === 'alice';
        const note = () =>
          host.noteMessage(sends ? 'sent' : 'received', sends ? '服务器' : 'alice', 'tick', `${count}`, '{}');
        host.after(sends ? 0 : 10, note);
      });
    },
  });
  const feature: Feature = {
    name: 'counter',
    protocols: [counter],
    commands: [
      nodeCommand({ usage: 'show abacus', summary: '', run: () => [{ beads: '{red-fg}\x1b[2J' }] }),
      nodeCommand({ usage: 'show bead NUMBER', summary: '', run: () => 1 }),
    ],
    overlays: [
      {
        name: 'roles',
        applies: () => true,
        marks: () => ({ nodes: new Map([['alice', { label: 'chief\x07' }]]) }),
      },
    ],
  };
  const open = () =>
    dash(
      { hosts: { alice: {}, 服务器: {} }, links: [['alice', '服务器']] },
      { features: [feature], at: 3.5 * SECOND, size: LARGE },
    );

  it('has its tab, its overlay, its events, its messages and its plot', async () => {
    const { press, click } = await open();
    expect(await press('enter')).not.toContain(' bead ');
    expect(await click('abacus')).toContain('{red-fg}\\u001b[2J');
    expect(await press('escape', 'o')).toContain('chief\\u0007');
    expect(await press('3')).toContain('counter: counted 3');
    expect(await press('5')).toMatch(/╭ counter: count [^]* alice +\S+ 服务器/);
    await picture((await press('4')).split('\n').slice(1, 10).join('\n'), 'messages');
  });

  it('keeps borders straight beside wide names', async () => {
    const { press } = await open();
    for (const key of '1234567') {
      const rows = (await press(key)).split('\n').slice(1, -2);
      expect(new Set(rows.map(widthOf))).toEqual(new Set([LARGE.width]));
    }
  });
});

it('late times are written whole in the lists', async () => {
  const links = [['a', 'b']];
  const script = ['wait 5000s', 'a: ping -c 1 b', 'link a-b down'];
  const { press } = await dash({ hosts: ['a', 'b'], links, script });
  expect(await press('sss', '2')).toMatch(/│ 5000\.000000s a .* ARP /);
  expect(await press('3')).toMatch(/│ 5000\.\d{6}s a-b /);
});

it("a packet's fate is kept only as long as its frames", async () => {
  const hosts = { a: {}, b: { services: { iperf: {} } } };
  const lab = labOf({ hosts, links: [{ members: ['a', 'b'], mtu: 9000 }] });
  const log = new PacketLog(lab.world);
  await lab.run('a: ping -c 1 b');
  const { id } = log.frames.at(0);
  expect(log.fates.find(id)).toMatchObject({ origin: 'a' });
  await lab.run('a: iperf -u -b 500Mbps -l 8000 -n 30MB b');
  expect(log.frames.first).toBeGreaterThan(0);
  expect(log.fates.find(id)).toBeUndefined();
  const oldest = log.frames.at(log.frames.first);
  expect(log.fates.find(oldest.id)).toBe(oldest.fate);
});

it('an arrow moves by one row in a list that has not been drawn yet', async () => {
  const { dashboard, press, screen, player } = await dash(NOISY);
  await press('s');
  dashboard.press(keyOf('2'));
  dashboard.press(keyOf(undefined, { name: 'up' }));
  const { end } = player.recorder.packets.frames;
  expect(await screen()).toContain(` ${end - 1} of ${end},`);
});

it.each([
  ['10.0.0.1/24', '192.0.2.9', 'icmp'],
  ['2001:db8::1/64', '2001:db8:9::9', 'icmpv6'],
])(
  'a packet that %s has no route for is decoded, though it never had a header',
  async (own, far, protocol) => {
    const links = [{ members: { a: own, b: 'none' } }];
    const { press, type } = await dash({ hosts: ['a', 'b'], links }, { size: LARGE });
    await type(`a: ping -c 1 ${far}`);
    expect(await press('2', '/', `dropped ${protocol} ${far}`, 'enter')).toMatch(/ICMP(v6)? +✕ no route/);
  },
);

it('Reach has whole names where they do not fit side by side', async () => {
  const hosts = Array.from({ length: 9 }, (_, index) => `${index}-replica`);
  const { press } = await dash({ hosts, lans: { lan: hosts } });
  const heading = (await press('6')).split('\n').slice(2, 4).join();
  for (const name of hosts) expect(heading).toContain(name);
});

it('Reach names the nodes that have crashed', async () => {
  const { press, type } = await dash('hello');
  await type('node bob crash');
  expect(await press('6')).toContain('crashed: bob');
});

it('a long journey opens at the selected hop', async () => {
  const { press, type } = await dash('campus');
  await type('wait converged');
  await type('laptop: ping -c 1 web');
  expect(await press('2', '/', 'icmp', 'enter')).toMatch(/▸\S+ library +sent on wifi/);
});
