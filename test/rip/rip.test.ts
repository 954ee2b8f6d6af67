import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dissectRip } from '../../src/protocols/rip/dissect.ts';
import { Random } from '../../src/sim/random.ts';
import { decodeRip, encodeRip } from '../../src/wire/rip.ts';
import { METRICS } from '../../src/protocols/rip/show/commands.ts';
import { labOf, runOk, show } from '../support/lab.ts';
import { seeded, seeds } from '../support/seeds.ts';

function bellmanFord(origin: string, links: string[][]) {
  const metrics = new Map([[origin, 1]]);
  for (let round = 0; round < 16; round++) {
    for (const [a, b] of links.flatMap((link) => [link, link.toReversed()])) {
      const through = (metrics.get(a) ?? 16) + 1;
      if (through < (metrics.get(b) ?? 16)) metrics.set(b, through);
    }
  }
  return metrics;
}

const cases = [4, 6].flatMap((family) => seeds(family === 4 ? 12 : 5, 300).map((seed) => [family, seed]));

test.each(cases)('metrics agree with Bellman-Ford after failures: IPv%i, seed %i', async (family, seed) => {
  const [start, length] = family === 4 ? ['10.255.0.', '/32'] : ['fd00::', '/128'];
  const random = new Random(`rip ${seed}`);
  const names = Array.from({ length: random.integer(4, 20) }, (_, index) => `r${index}`);
  const links = names.slice(1).map((name, index) => [names[index], name]);
  for (let index = 3; index < names.length; index++)
    if (random.chance(0.3)) links.push([names[random.integer(0, index - 2)], names[index]]);
  const rip = { splitHorizon: random.pick(['simple', 'poisoned-reverse', 'none']), ecmp: random.chance(0.5) };
  const routers = Object.fromEntries(
    names.map((name, index) => [name, { rip, loopback: `${start}${index + 1}` }]),
  );
  const lab = labOf({ seed, ipv6: family === 6 && 'only', routers, links });
  const off = new Set<string>();
  for (let round = 0; round < 5; round++) {
    await runOk(lab, ['wait converged']);
    const alive = links.filter((link) => ![...link, link.join('-')].some((each) => off.has(each)));
    for (const name of names.filter((each) => !off.has(each))) {
      const expected = [...bellmanFord(name, alive)].filter(([other]) => other !== name);
      const actual = show(lab, `${name}: show route`)
        .filter(({ protocol, prefix }: any) => protocol === 'rip' && prefix.endsWith(length))
        .map(({ prefix, metric }: any) => [names[parseInt(prefix.slice(start.length)) - 1], metric]);
      expect(Object.fromEntries(actual)).toEqual(Object.fromEntries(expected));
    }
    const isNode = random.chance(0.4);
    const target = isNode ? random.pick(names) : random.pick(links).join('-');
    const mends = off.delete(target);
    if (!mends) off.add(target);
    const [kind, bad, good] = isNode ? ['node', 'crash', 'restart'] : ['link', 'down', 'up'];
    await runOk(lab, [`${kind} ${target} ${mends ? good : bad}`]);
  }
});

test.each([
  [{ passive: true }, 'RIP is passive'],
  [{ networks: ['10.255.0.0/16'] }, 'RIP is not enabled'],
  [{ authentication: { password: 'x' } }, 'it has authentication'],
  [{ prefixListOut: 'NONE' }, 'filtered by prefix-list NONE'],
  [{ offsetOut: 14 }, 'metric 16'],
])('why explains %j', async (rip, cause) => {
  const b = { rip, loopback: '10.255.0.2', prefixLists: { NONE: ['1.0.0.0/8'] } };
  const lab = labOf({ routers: { a: { rip: true }, b }, links: [['a', 'b']] });
  const results = await lab.runScript(['wait converged', 'a: why 10.255.0.2']);
  expect(results[1].text()).toContain(cause);
});

test('a damaged message never throws, and never passes MD5', () => {
  const md5 = { mode: 'md5', keys: [{ secret: 'key' }] } as const;
  const entries = [{ prefix: 0, nextHop: 0, metric: 3, tag: 7 }];
  const sound = encodeRip({ command: 'response', entries }, md5);
  expect(decodeRip(sound, md5)).toMatchObject({ value: { entries } });
  const damage = fc.tuple(
    fc.nat(sound.length - 1),
    fc.integer({ min: 1, max: 255 }),
    fc.uint8Array({ maxLength: 90 }),
  );
  fc.assert(
    fc.property(damage, ([at, flip, noise]) => {
      const bytes = sound.with(at, sound[at] ^ flip);
      expect(decodeRip(bytes, md5).ok).toBe(false);
      for (const each of [bytes, noise, Uint8Array.of(2, 2, 0, 0, ...noise)]) {
        decodeRip(each);
        dissectRip(each);
      }
    }),
    seeded(),
  );
});

test("the overlay of a prefix marks its own LAN as part of the way, and no other router's", async () => {
  const routers = { a: { rip: true }, b: { rip: true } };
  const lab = labOf({
    routers,
    hosts: ['h', 'i'],
    lans: { home: ['a', 'h'], work: ['b', 'i'] },
    links: [['a', 'b']],
  });
  await runOk(lab, ['wait converged']);
  const { segments } = METRICS.marks(lab.world, undefined, '10.0.1.0/24');
  expect(['home', 'a-b', 'work'].map((name) => segments.get(name).inactive ?? false)).toEqual([
    false,
    false,
    true,
  ]);
});
