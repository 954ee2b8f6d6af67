// The finer points of RFC 2328 §16 and RFC 3101 that the reference cases leave out.
import { describe, expect, test } from 'vitest';
import { generate } from '../../src/topology/generate/generate.ts';
import { show } from '../support/lab.ts';
import { converged, lan, link, route, routers, routes, settle } from './support.ts';

const OUTSIDE = '198.18.0.0/24';
const asbr = (ospf: object = {}, via = 'blackhole') => ({
  ospf: { redistribute: ['static'], ...ospf },
  routes: { [OUTSIDE]: via },
});
const NSSA = { areas: { 1: { type: 'nssa' } } };
const AREA_1 = { area: 1 };

describe('SPF', () => {
  test('keeps the last router of a graph of exactly 256 edges', async () => {
    const lab = await converged(generate('ring', '128'));
    expect(routes(lab, 'r128')).toHaveLength(127 + 126);
  });

  test('merges a path over a LAN with a path of the same cost over a link, also further on', async () => {
    const lab = await converged({
      routers: routers(4),
      lans: { net: lan([2, 3]) },
      links: [link(1, 2), link(1, 3, { cost: 20 }), link(3, 4)],
    });
    expect(route(lab, 'r1', '10.255.0.4/32')).toBe('intra 30 10.1.2.2 r1-r2, 10.1.3.3 r1-r3');
  });
});

describe('anycast', () => {
  test('a loopback on two routers reaches the nearest, then the other', async () => {
    const twin = (routerId: string) => ({ loopback: '192.0.2.53', ospf: { routerId } });
    const lab = await converged({
      routers: routers(3, { r1: twin('1.1.1.1'), r3: twin('3.3.3.3') }),
      links: [link(1, 2), link(2, 3, { cost: 20 })],
    });
    expect(lab.world.plan.warnings).toEqual([]);
    expect(route(lab, 'r2', '192.0.2.53/32')).toBe('intra 10 10.1.2.1 r1-r2');
    await settle(lab, 'node r1 crash');
    expect(route(lab, 'r2', '192.0.2.53/32')).toBe('intra 20 10.2.3.3 r2-r3');
  });

  test("one address on two hosts' LANs answers from whichever is left", async () => {
    const site = (router: string, host: string) => ({
      subnet: '192.0.2.0/24',
      members: { [router]: '192.0.2.1', [host]: '192.0.2.53' },
    });
    const lab = await converged({
      routers: routers(3),
      hosts: { a: {}, b: {} },
      lans: { east: site('r1', 'a'), west: site('r3', 'b') },
      links: [link(1, 2), link(2, 3)],
    });
    expect(route(lab, 'r2', '192.0.2.0/24')).toBe('intra 20 10.1.2.1 r1-r2, 10.2.3.3 r2-r3');
    await settle(lab, 'link east down');
    expect(await lab.result('r1: ping -c 1 192.0.2.53')).toMatchObject({ received: 1 });
  });
});

describe('external routes', () => {
  test('a next hop on an OSPF LAN becomes the forwarding address', async () => {
    const lab = await converged({
      routers: routers(4, { r1: asbr({ externalType: 1 }, '10.0.0.3'), r3: { ospf: false } }),
      lans: { net: lan([1, 2, 3]) },
      links: [link(2, 4)],
    });
    expect(route(lab, 'r2', OUTSIDE)).toBe('e1 30 10.0.0.3 net');
    expect(route(lab, 'r4', OUTSIDE)).toBe('e1 40 10.2.4.2 r2-r4');
  });

  test('an ASBR is reached outside the backbone if it can be, whatever the cost', async () => {
    const lab = await converged({
      routers: routers(3, { r2: asbr(), r3: asbr() }),
      links: [link(1, 2), link(1, 3, { area: 1, cost: 99 })],
    });
    expect(route(lab, 'r1', OUTSIDE)).toBe('e2 20 10.1.3.3 r1-r3');
  });

  test('prefixes with one network address get link state IDs of their own, and no default is redistributed', async () => {
    const prefixes = ['20.0.0.0/16', '20.0.0.0/24', '20.0.0.0/32', '20.0.0.0/8', '20.0.0.255/32'];
    const r1 = {
      ...asbr(),
      routes: Object.fromEntries([...prefixes, '0.0.0.0/0'].map((prefix) => [prefix, 'blackhole'])),
    };
    const lab = await converged({ routers: routers(2, { r1 }), links: [link(1, 2)] });
    expect(routes(lab, 'r2').slice(1)).toEqual(prefixes.map((prefix) => `${prefix} e2 20 10.1.2.1 r1-r2`));
  });
});

describe('an NSSA with two border routers', () => {
  const topology = {
    routers: routers(4, {
      r2: { ospf: NSSA },
      r3: { ospf: NSSA },
      r4: asbr({ ...NSSA, externalType: 1, externalMetric: 7 }),
    }),
    links: [link(1, 2), link(1, 3, { cost: 30 }), link(2, 4, AREA_1), link(3, 4, AREA_1)],
  };

  test('the higher ID translates, traffic follows the forwarding address, and the other takes over', async () => {
    const lab = await converged(topology);
    expect(show(lab, 'r1: show ospf database external')).toMatchObject([
      { router: '10.255.0.3', forward: '10.255.0.4', metric: 7 },
    ]);
    expect(route(lab, 'r1', OUTSIDE)).toBe('e1 27 10.1.2.2 r1-r2');
    expect(show(lab, 'r1: show ospf database asbr-summary')).toEqual([]);
    await settle(lab, 'link r1-r3 down');
    expect(route(lab, 'r1', OUTSIDE)).toBe('e1 27 10.1.2.2 r1-r2');
  });

  test("both give a default, and neither takes the other's", async () => {
    const lab = await converged(topology);
    expect(route(lab, 'r4', '0.0.0.0/0')).toBe('e1 11 10.2.4.2 r2-r4, 10.3.4.3 r3-r4');
    expect([route(lab, 'r2', '0.0.0.0/0'), route(lab, 'r3', '0.0.0.0/0')]).toEqual([undefined, undefined]);
  });
});

test("border routers with one range discard its gaps, and ignore each other's summary of it", async () => {
  const border = { ospf: { areas: { 1: { ranges: ['10.255.0.4/30'] } } } };
  const lab = await converged({
    routers: routers(4, { r2: border, r3: border }),
    links: [link(1, 2), link(2, 3), link(2, 4, AREA_1), link(3, 4, AREA_1)],
  });
  expect(route(lab, 'r1', '10.255.0.4/30')).toBe('inter 20 10.1.2.2 r1-r2');
  expect([route(lab, 'r1', '10.255.0.4/32'), route(lab, 'r2', '10.255.0.4/30')]).toEqual([
    undefined,
    undefined,
  ]);
  expect((await lab.result<any>('r1: why 10.255.0.5')).causes).toContain(
    'r2 advertises the range 10.255.0.4/30, but area 1 has no route to 10.255.0.5',
  );
});
