import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { withValue } from '../../src/feature/document.ts';
import { addressPlanOf } from '../../src/topology/plan/address-plan.ts';
import { bundledTopologies } from '../../src/topology/bundled.ts';
import { loadPlan, parsePlan, replan } from '../../src/topology/load.ts';
import { pinnedDocument, toYaml } from '../../src/topology/running.ts';
import { seeded } from '../support/seeds.ts';
import { addressesOf, OPTIONS, planOf, warningsOf } from './support.ts';

const NODES = 'routers: [r, s]\nhosts: [a, b]\n';

describe('automatic addresses', () => {
  it('go by place in the file', () => {
    expect(
      addressesOf(planOf(`${NODES}lans: { x: [r, a], y: [b: dhcp, s] }\nlinks: [[r, s], [s, r]]`)),
    ).toEqual({
      x: { r: '10.0.1.1/24', a: '10.0.1.2/24' },
      y: { b: 'dhcp', s: '10.0.2.2/24' },
      'r-s': { r: '10.128.0.1/30', s: '10.128.0.2/30' },
      's-r': { s: '10.128.0.5/30', r: '10.128.0.6/30' },
    });
  });

  it('move only where something written is in the way', () => {
    expect(addressesOf(planOf(`${NODES}lans: { x: [r], y: [s, b, a: 10.0.1.1], z: [r] }`))).toEqual({
      x: { r: '172.16.0.1/24' },
      y: { s: '10.0.1.254/24', b: '10.0.1.2/24', a: '10.0.1.1/24' },
      z: { r: '10.0.3.1/24' },
    });
  });

  it.each([
    ['[r: 192.0.2.6, s]', '192.0.2.5/30'],
    ['[r: 192.0.2.0, s: 192.0.2.1]', '192.0.2.1/31'],
    ['[r: 192.0.2.1, s: 192.0.2.20]', '192.0.2.20/24'],
    ['[r: 192.0.2.9/29, s]', '192.0.2.10/29'],
    ['{ subnet: 192.0.2.2/31, members: [r, s] }', '192.0.2.3/31'],
  ])('fit the link %s', (link, address) => {
    const plan = planOf(`routers: [r, s]\nlinks: [${link}]`);
    expect([addressesOf(plan)['r-s'].s, plan.warnings]).toEqual([address, []]);
  });

  it('give a large LAN room', () => {
    const names = Array.from({ length: 300 }, (_, index) => `h${index + 1}`).join(', ');
    expect(addressesOf(planOf(`hosts: [${names}]\nlans: { big: [${names}] }`)).big.h300).toBe(
      '100.64.1.44/19',
    );
  });

  it('never clash, and stay as they are when something is appended', () => {
    const nodes = ['a', 'b', 'c', 'd', 'e'];
    const lan = fc.record({ members: fc.shuffledSubarray(nodes, { minLength: 1 }), isWritten: fc.boolean() });
    const link = fc.shuffledSubarray(nodes, { minLength: 2, maxLength: 2 });
    fc.assert(
      fc.property(
        fc.array(lan, { maxLength: 5 }),
        fc.array(link, { maxLength: 6 }),
        link,
        (drawn, links, extra) => {
          const lans = (more) =>
            drawn.map(({ members, isWritten }, index) => ({
              [`l${index}`]: {
                members: [...members, ...more],
                subnet: isWritten ? `10.0.${5 - index}.0/24` : undefined,
              },
            }));
          const routers = [...nodes, 'new'];
          const before = addressPlanOf(planOf(JSON.stringify({ routers, lans: lans([]), links })));
          const grown = planOf(
            JSON.stringify({ routers, lans: [...lans(['new']), { last: extra }], links: [...links, extra] }),
          );
          const after = addressPlanOf(grown).segments;
          for (const { name, members } of before.segments) {
            expect(after.find((each) => each.name === name).members.slice(0, members.length)).toEqual(
              members,
            );
          }
          const members = after.flatMap((segment) => segment.members);
          expect(new Set(members.flatMap(({ ip, mac }) => [ip, mac])).size).toBe(2 * members.length);
          expect(new Set(after.map(({ subnet }) => subnet)).size).toBe(after.length);
        },
      ),
      seeded(60, 5000),
    );
  });
});

describe('a gateway', () => {
  it.each([
    ['{}', '[b, s, r, a]', '10.0.1.2'],
    ['{}', '[b, a]', undefined],
    ['{}', '[r, a: dhcp]', undefined],
    ['{ gateway: r }', '[s, r, a]', '10.0.1.2'],
    ['{ gateway: 10.0.1.77 }', '[r, a]', '10.0.1.77'],
    ['{ gateway: none }', '[r, a]', undefined],
    ['{ routes: { default: s } }', '[r, s, a]', undefined],
  ])('for the host %s on %s is %s', (host, lan, gateway) => {
    const { nodes } = addressPlanOf(
      planOf(`hosts: { a: ${host}, b: }\nrouters: [r, s]\nlans: { x: ${lan} }`),
    );
    expect(nodes[0].gateway).toBe(gateway);
  });
});

describe('warnings', () => {
  const withHost = (host, member) =>
    `routers: [r]\nhosts: { a: ${host}, b: }\nlans: { x: [r: 10.0.1.1, b, a: ${member}] }`;

  it.each(['9.0.0.0/8: 10.7.0.1', '2001:db8:9::/48: 2001:db8:7::1'])(
    'lets RIP lead to the next hop of %s',
    (route) => {
      const warnings = (keys) =>
        planOf(
          `ipv6: true\nrouters: { a: { ${keys}routes: { ${route} } }, b: { rip: true } }\nlinks: [[a, b]]`,
        ).warnings.filter(({ message }) => message.includes('next hop'));
      expect(warnings('')).toHaveLength(1);
      expect(warnings('rip: true, ')).toEqual([]);
    },
  );

  it.each([
    ['{}', '10.0.1.10/25', '`a` has the mask /25, unlike `x` (10.0.1.0/24)'],
    ['{ gateway: none }', '10.0.2.10', '`a` has 10.0.2.10, which is outside `x` (10.0.1.0/24)'],
    ['{}', '10.0.1.255', '`a` has 10.0.1.255, which is the broadcast address of `x` (10.0.1.0/24)'],
    ['{ gateway: none }', '10.0.1.1', '`a` and `r` both have 10.0.1.1'],
    ['{}', '{ mac: 02:00:00:01:00:01 }', '`a` and `r` both have 02:00:00:01:00:01'],
    ['{}', '{ mtu: 1400 }', '`a` has an MTU of 1400, but `x` has 1500'],
    ['{ gateway: 10.0.2.1 }', 'auto', 'the gateway of `a`, 10.0.2.1, is on none of its subnets'],
    ['{ gateway: 10.0.1.99 }', 'auto', "the gateway of `a`, 10.0.1.99, is no one's address on `x`"],
    ['{ gateway: b }', 'auto', 'the gateway of `a`, 10.0.1.2, is the host `b`, which does not forward'],
    [
      '{ routes: { 9.0.0.0/8: 10.0.1.3 } }',
      'auto',
      'the next hop to 9.0.0.0/8 of `a`, 10.0.1.3, is its own address',
    ],
    [
      '{ loopback: 10.0.1.1, gateway: none }',
      'auto',
      'the loopback of `a` is also the address of `r` on `x`',
    ],
  ])('name the mistake in %s with %s', (host, member, warning) => {
    expect(warningsOf(withHost(host, member))).toEqual([warning]);
  });

  it('name overlapping subnets, islands and lone nodes', () => {
    const text = 'hosts: [a, b, c, d, e, f]\nlans: { x: [a: 10.0.0.1/16, b, c], y: [d: 10.0.5.1, e] }';
    expect(warningsOf(text)).toEqual([
      '`d` and 1 other node have no way to `a`',
      '`f` is on no LAN or link',
      '`y` (10.0.5.0/24) overlaps `x` (10.0.0.0/16)',
    ]);
  });

  it('spare anycast and recursive next hops', () => {
    const text = `routers:
      r: { loopback: 10.9.9.9, routes: { 8.0.0.0/8: 9.0.0.1, 9.0.0.0/8: s } }
      s: { loopback: 10.9.9.9 }\nlinks: [[r, s]]`;
    expect(warningsOf(text)).toEqual([]);
  });
});

describe('the running configuration', () => {
  const odd =
    'routers: [9, "007"]\nhosts: [a]\nlans: { x: [9, a: dhcp, "007": 10.0.1.7/25] }\nlinks: [[9, "007"], ["007", 9]]';

  it.each([planOf(odd), ...bundledTopologies().map((name) => loadPlan(name, OPTIONS))])(
    'of $name reads back the same',
    (plan) => {
      const saved = parsePlan(toYaml(pinnedDocument(plan)), plan.file, OPTIONS);
      const essence = (each) => [
        addressPlanOf(each),
        each.script,
        [...each.segments.values()].map(({ alias, medium }) => [alias, medium]),
      ];
      expect(essence(saved)).toEqual(essence(plan));
    },
  );

  it('can be edited without renumbering anything else', () => {
    const plan = planOf(`${NODES}lans: { x: [r, a], y: [s, b] }`);
    const pinned = replan(plan, pinnedDocument(plan), OPTIONS);
    const { path } = pinned.nodes.get('a').interfaces[0];
    const edited = replan(pinned, withValue(pinned.document, [...path, 'ip'], '10.0.2.50'), OPTIONS);
    expect(addressesOf(edited)).toEqual({ ...addressesOf(plan), x: { r: '10.0.1.1/24', a: '10.0.2.50/24' } });
  });
});
