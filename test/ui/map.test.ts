import { describe, expect, it } from 'vitest';
import { loadOptions } from '../../src/lab/lab.ts';
import { generate } from '../../src/topology/generate/generate.ts';
import { graphOf, nodeKey } from '../../src/topology/plan/graph.ts';
import { loadPlan } from '../../src/topology/load.ts';
import { toSvg } from '../../src/ui/html/figure.ts';
import { detoursIn } from '../../src/ui/map/detours.ts';
import { layOut } from '../../src/ui/map/layout.ts';
import { Line } from '../../src/feature/charts.ts';
import { Ring, Sieve } from '../../src/ui/record/ring.ts';
import { dash } from './support.ts';

describe('the map', () => {
  it('names everything on the campus at 80x24, the same way each time', async () => {
    const { screen, player } = await dash('campus');
    const drawn = await screen();
    for (const name of player.world.nodes.keys()) expect(drawn).toMatch(new RegExp(`[◆□✕] ${name} `));
    const layout = () => layOut(graphOf(loadPlan('ospf-areas', loadOptions())));
    expect(layout()).toEqual(layout());
  });

  it('finds a router in a crowd, and shows its neighbourhood', async () => {
    const { press, screen } = await dash(generate('grid', '10x10'));
    expect(await screen()).toContain('crowded');
    expect(await press('/', 'r55', 'enter')).toMatch(/zoom[^]*◆ r55 /);
    // Four routers are one hop away in a grid, and eight are two.
    expect((await press('f')).match(/◆ r\d+/g)).toHaveLength(13);
  });

  it('marks faults by shape', async () => {
    const { press } = await dash('hello');
    expect(await press('right', 'x', 'right')).toMatch(/west ╌+✕╌+ ◆ east/);
    expect(await press('x')).toContain('✕ east');
  });

  it('marks a link that is down away from where it crosses another', async () => {
    const { type } = await dash('bad-gadget');
    const placeOfCut = async (link: string) => {
      const place = (await type(`link ${link} down`)).indexOf('✕');
      await type(`link ${link} up`);
      return place;
    };
    const [one, other] = [await placeOfCut('a-b'), await placeOfCut('origin-c')];
    expect(Math.min(one, other)).toBeGreaterThan(0);
    expect(Math.abs(one - other)).toBeGreaterThan(10);
  });

  it('lets no packet hide an address', async () => {
    const { press } = await dash('hello');
    expect(await press('t', 'n')).toMatch(/alice \.10[^]*▶ ARP/);
  });

  it('has the addresses of tunnels, and says that a trunk has several subnets', async () => {
    expect(await (await dash('tunnels')).press('m', 't')).toContain('10.9.0.0/24');
    expect(await (await dash('vlans')).press('m', 't')).toContain('10.0.10.0/24 +1 more');
  });

  it('draws parallel links, and nodes that have none', async () => {
    const { screen } = await dash({
      routers: { a: {}, b: {}, constructor: {} },
      links: [
        ['a', 'b'],
        ['a', 'b'],
      ],
    });
    expect((await screen()).match(/◆ (a|b|constructor) /g)).toHaveLength(3);
  });
});

describe('a way over a LAN', () => {
  /** The hosts whose cables the overlay draws in bold. Each is in line with the LAN, so its cable has box characters. */
  const boldTo = (screen: string) =>
    ['a', 'b', 'c'].filter((host) => {
      const rows = screen.split('\n');
      const y = rows.findIndex((row) => row.includes(`□ ${host} `));
      const x = rows[y].indexOf(`□ ${host} `);
      return /[━┃]/.test([y - 1, y, y + 1].map((row) => rows[row].slice(x - 3, x + 6)).join(''));
    });
  const LAN = {
    routers: { r: { pim: true } },
    hosts: { a: {}, b: {}, c: {} },
    lans: { lan: ['r', 'a', 'b', 'c'] },
  };

  it("is a followed packet's, from its sender to its receiver", async () => {
    const { press, type } = await dash(LAN);
    await type('a: ping -c 1 c');
    expect(boldTo(await press('2', '/', 'icmp', 'enter', 'g', 'f', '1', 'm'))).toEqual(['a', 'c']);
  });

  it("is a multicast tree's, from the source to the members; until then it says why there is none", async () => {
    const { press, type } = await dash(LAN);
    expect(await press('m', 'o')).toContain('no group is in use yet');
    expect(await type('b: multicast join 239.1.1.1')).toContain('239.1.1.1 no tree until a source sends');
    await type('a: multicast send -c 2 239.1.1.1');
    expect(boldTo(await type('wait 1s'))).toEqual(['a', 'b']);
  });
});

describe('labels and folds', () => {
  it('show the addresses, and then the names of links', async () => {
    const { press } = await dash('hello');
    expect(await press('t')).toMatch(
      /10\.0\.0\.0\/30[^]*alice \.10.*\.1 ◆ west \.1.*\.2 ◆ east[^]*10\.0\.2\.0\/24/,
    );
    expect(await press('t')).toMatch(/│ +west-east +│/);
  });

  it('fold the campus by AS and by area, and open a fold', async () => {
    const { press, type } = await dash('campus');
    const names = (screen: string) =>
      screen
        .match(/[▣◆] (AS |area )?\w+(?= )/g)!
        .filter((name) => !/folded|router/.test(name))
        .sort();
    expect(names(await press('m', 'z'))).toEqual(['▣ AS 64500', '▣ AS 64510', '▣ AS 65001']);
    expect(await type('link library-north down')).toContain('6 nodes, 1 ✕');
    expect(names(await press('enter'))).toContain('◆ library');
    expect(names(await press('Z', '/', 'isp', 'enter'))).toEqual(['▣ AS 64510', '▣ AS 65001', '◆ isp']);
    expect(names(await press('z'))).toEqual([
      '▣ area 0',
      '▣ area 1',
      '◆ hosting',
      '◆ isp',
      '◆ north',
      '◆ south',
    ]);
  });
});

it('folds an area whole across its border routers, and keeps two backbones apart', async () => {
  const { press } = await dash({
    routers: Object.fromEntries(['a', 'abr', 'b', 'leaf', 'x', 'y'].map((name) => [name, { ospf: true }])),
    links: [
      ['a', 'abr'],
      ['abr', 'b'],
      { members: ['abr', 'leaf'], ospf: { area: 1 } },
      { members: ['b', 'x'], ospf: false },
      ['x', 'y'],
    ],
  });
  const folds = (await press('m', 'z')).match(/▣ area \d( #\d)?|◆ (?!router)\w+/g)!;
  expect(folds.sort()).toEqual(['▣ area 0', '▣ area 0 #2', '◆ abr', '◆ leaf']);
});

describe('what is remembered', () => {
  it('keeps its indexes while the oldest is forgotten', () => {
    const ring = new Ring<number>(100);
    const even = new Sieve(ring, (item) => item % 2 === 0);
    for (let item = 0; item < 1000; item++) {
      ring.push(item);
      if (item % 10 === 9) while (!even.hasSeenAll) even.catchUp();
    }
    expect([ring.first, ring.end, ring.at(950)]).toEqual([900, 1000, 950]);
    expect([even.first, even.end, even.at(475)]).toEqual([450, 500, 950]);
  });

  it('thins a long line out, and keeps its ends', () => {
    const line = new Line();
    for (let time = 0; time <= 50_000; time++) line.add(time, -time);
    expect(line.points.length).toBeLessThanOrEqual(1000);
    expect([line.points[0].x, line.points.at(-1)!.x]).toEqual([0, 50_000]);
  });
});

it('a link bends round a node that is in line with its ends', () => {
  const graph = graphOf(loadPlan('bad-gadget', loadOptions()));
  const places = [
    { x: 0, y: 0 },
    { x: 1 / 3, y: 0.5 },
    { x: 2 / 3, y: 1 },
    { x: 1, y: 0 },
  ];
  const layout = new Map(['a', 'b', 'c', 'origin'].map((name, index) => [nodeKey(name), places[index]]));
  expect([...detoursIn(graph, layout)]).toEqual(['c-a']);
});

it("on a slide, no link's subnet hides another's", () => {
  const svg = toSvg(loadPlan('bad-gadget', loadOptions()));
  const notes = [...svg.matchAll(/<text x="([\d.]+)" y="([\d.]+)"[^>]*>10\.128\.0\.\d+\/30</g)];
  expect(notes).toHaveLength(6);
  for (const [index, [, x, y]] of notes.entries()) {
    for (const [, otherX, otherY] of notes.slice(index + 1))
      expect(Math.abs(+x - +otherX) > 90 || Math.abs(+y - +otherY) > 14).toBe(true);
  }
});
