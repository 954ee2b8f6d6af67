// The finer points of choosing, resolving and passing on routes, and how their absence is explained.
import { describe, expect, test } from 'vitest';
import { OVERLAYS } from '../../src/protocols/bgp/show/overlays.ts';
import { labOf, runOk, show } from '../support/lab.ts';
import { bestPaths, line, logged, routeTo } from './networks.ts';

async function converged(topology: object) {
  const lab = labOf(topology);
  await runOk(lab, ['wait converged']);
  return lab;
}

/** r1 - r2 - r3 - r4, where r2 and r3 are one AS. */
function transit(r2: Record<string, any> = {}, r3: Record<string, any> = {}) {
  const topology = line({}, r2, { asn: 65_002, ...r3 }, {});
  topology.routers.r2.routes = { '20.3.0.1/32': '10.0.0.2' };
  topology.routers.r3.routes = { '20.2.0.1/32': '10.0.0.1' };
  topology.links[0] = { subnet: '172.16.0.0/30', members: ['r1', 'r2'] };
  topology.links[1] = { subnet: '10.0.0.0/30', members: { r2: '10.0.0.1', r3: '10.0.0.2' } };
  return topology;
}

const SELF = { nextHopSelf: true };

describe('routes', () => {
  test('MED is compared within a neighbouring AS, whatever the order of the paths', async () => {
    // In pairs, a beats b on its ID, b beats c on its ID, and c beats a on MED.
    const speaker = (id: number, asn: number, med: number) => ({
      loopback: `1.0.0.${id}`,
      bgp: { asn, networks: ['20.0.0.0/8'], neighbors: { r: { export: [{ set: { med } }] } } },
    });
    for (const order of ['abc', 'cba', 'bac']) {
      const lab = await converged({
        routers: {
          r: { bgp: { asn: 9, neighbors: { a: {}, b: {}, c: {} } } },
          a: speaker(1, 1, 20),
          b: speaker(2, 2, 99),
          c: speaker(3, 1, 10),
        },
        links: order
          .split('')
          .map((name, index) => ({ members: ['r', name], delay: `${1 + 100 * index}ms` })),
      });
      const verdicts = show(lab, 'r: show bgp 20.1.2.3').map(({ from, reason }: any) => [from, reason]);
      expect(Object.fromEntries(verdicts)).toEqual({
        a: 'lost on MED: 20 against 10',
        b: undefined,
        c: 'lost on router ID: 1.0.0.3 against 1.0.0.2',
      });
    }
  });

  test('a relation holds across iBGP, whatever the local preference, and leaves no community', async () => {
    const provider = { relation: 'provider', import: [{ set: { localPref: 200 } }] };
    const lab = await converged(
      transit({ neighbors: { r1: provider, r3: SELF } }, { neighbors: { r4: { relation: 'peer' } } }),
    );
    expect(show(lab, 'r3: show bgp 20.1.0.0/16')).toMatchObject([
      { best: true, localPref: 200, communities: [] },
    ]);
    expect(bestPaths(lab, 'r4')).not.toHaveProperty(['20.1.0.0/16']);
    await runOk(lab, ['r3: set bgp neighbors r4 relation customer', 'wait converged']);
    expect(bestPaths(lab, 'r4')['20.1.0.0/16']).toEqual([65_002, 65_001]);
  });

  test('a next hop resolves through a BGP route, but not through a default route or itself', async () => {
    const lab = await converged(transit());
    const usable = async (...steps: string[]) => {
      await runOk(lab, [...steps, 'wait converged']);
      return routeTo(lab, 'r3', '20.1.0.0/16') !== undefined;
    };
    expect(await usable('r3: set routes 0.0.0.0/0 10.0.0.1', 'r1: set bgp redistribute connected')).toBe(
      false,
    );
    expect(await usable('r2: set bgp networks 172.16.0.0/16')).toBe(true);
    expect(await usable('r2: set bgp networks []')).toBe(false);
    expect(routeTo(lab, 'r3', '172.16.0.0/30')).toBeUndefined();
  });

  test('on a shared LAN, a route keeps the next hop of the router that it leads to', async () => {
    const lans = {
      exchange: { subnet: '10.0.0.0/24', members: { r1: '10.0.0.1', r2: '10.0.0.2', r3: '10.0.0.3' } },
    };
    const lab = await converged({ ...line({}, {}, {}), links: [], lans });
    expect(show(lab, 'r3: show bgp 20.1.0.0/16')).toMatchObject([{ from: 'r2', nextHop: '10.0.0.1' }]);
    await runOk(lab, ['r2: set bgp neighbors r3 nextHopSelf true', 'wait converged']);
    expect(show(lab, 'r2: show bgp neighbor r3 advertised')[0]).toMatchObject({
      prefix: '20.1.0.0/16',
      nextHop: '10.0.0.2',
    });
  });

  test('an aggregate takes the worst origin of its parts, and the default route is not redistributed', async () => {
    const topology = line({ redistribute: ['static'] }, { aggregates: [{ prefix: '30.0.0.0/8' }] }, {});
    topology.routers.r1.routes = { '30.1.0.0/16': 'blackhole', '0.0.0.0/0': 'blackhole' };
    const lab = await converged(topology);
    expect(show(lab, 'r3: show bgp 30.0.0.0/8')).toMatchObject([{ asPath: [65_002], origin: 'incomplete' }]);
    expect(bestPaths(lab, 'r3')).not.toHaveProperty(['0.0.0.0/0']);
    await runOk(lab, ['r1: unset routes', 'wait converged']);
    expect(show(lab, 'r3: show bgp 30.0.0.0/8')).toEqual([]);
  });

  test('an aggregate stays when one inside it gives way to a redistributed route', async () => {
    const aggregates = [{ prefix: '30.0.0.0/8' }, { prefix: '30.1.0.0/16' }];
    const topology = line({ redistribute: ['static'], aggregates }, {});
    topology.routers.r1.routes = { '30.1.0.0/16': 'blackhole', '30.1.1.0/24': 'blackhole' };
    const lab = await converged(topology);
    await runOk(lab, ['r1: unset routes 30.1.1.0/24', 'wait converged']);
    const inside = Object.keys(bestPaths(lab, 'r2')).filter((prefix) => prefix.startsWith('30.'));
    expect(inside).toEqual(['30.0.0.0/8', '30.1.0.0/16']);
  });

  test('an expression that would make a backtracking engine hang is answered', async () => {
    const slow = { import: [{ match: { asPath: '^([0-9]+_?)+x$' }, action: 'reject' }] };
    const lab = await converged(
      line({ neighbors: { r2: { export: [{ set: { prepend: 100 } }] } } }, { neighbors: { r1: slow } }),
    );
    expect(bestPaths(lab, 'r2')['20.1.0.0/16']).toHaveLength(101);
  });

  test('the overlays show the ASes, and the way to a prefix', async () => {
    const { world } = await converged(line({}, {}, {}, {}));
    expect(OVERLAYS[0].marks(world, 'r1', '').nodes!.get('r2')).toEqual({
      label: 'AS 65002',
      group: 'AS 65002',
    });
    const { nodes, segments } = OVERLAYS[1].marks(world, 'r3', '20.1.9.9');
    expect([...segments!.keys()]).toEqual(['r2-r3', 'r1-r2']);
    expect(nodes!.get('r3')).toMatchObject({ label: '65002 65001', group: 'path' });
    expect(nodes!.get('r4')!.group).toBeUndefined();
  });
});

describe('why', () => {
  const reject = [
    { match: { prefix: '20.3.0.0/16' } },
    { match: { prefix: '20.0.0.0/8 le 16', asPath: '_65001$' }, action: 'reject' },
  ];
  const inOneAs = { ...line({}, { asn: 65_001 }, { asn: 65_001 }, {}) };
  for (const name of ['r1', 'r2', 'r3']) inOneAs.routers[name].ospf = true;

  test.each([
    [
      line({}, { neighbors: { r1: { import: reject } } }, {}, {}),
      'r2 rejects 20.1.0.0/16 from r1: filtered by import rule 2 (reject prefix 20.0.0.0/8 le 16, asPath _65001$)',
    ],
    [
      line({}, { neighbors: { r3: { export: reject } } }, {}, {}),
      'r2 does not send 20.1.0.0/16 to r3: filtered by export rule 2',
    ],
    [
      line({ neighbors: { r2: { export: [{ set: { community: 'no-export' } }] } } }, {}, {}, {}),
      'community no-export',
    ],
    [
      line({}, { neighbors: { r1: { relation: 'peer' }, r3: { relation: 'provider' } } }, {}, {}),
      'it came from peer r1',
    ],
    [line({}, {}, {}, { asn: 65_001 }), 'already holds AS 65001'],
    [
      line({ neighbors: { r2: { remoteAsn: 5 } } }, {}, {}, {}),
      'r1 says of r2: wrong AS: it is in AS 65002, but AS 5 is expected',
    ],
    [line({ networks: [] }, {}, {}, {}), 'no router announces a prefix that holds 20.1.0.1'],
    [transit(), 'r3 has 20.1.0.0/16 from r2, but its next hop 172.16.0.1 is unreachable'],
    [
      inOneAs,
      'r2 does not send 20.1.0.0/16 to r3: it was learned from r1 by iBGP, and is not passed from iBGP to iBGP',
    ],
  ])('finds cause %#', async (topology, cause) => {
    const lab = await converged(topology);
    expect((await lab.result<any>('r4: why 20.1.0.1')).causes).toEqual([expect.stringContaining(cause)]);
  });

  test('looks behind an aggregate', async () => {
    const lab = await converged(line({ networks: [] }, { aggregates: { prefix: '20.0.0.0/8' } }, {}, {}));
    expect((await lab.result<any>('r4: why 20.1.0.1')).causes).toEqual([
      expect.stringContaining("is not among r1's networks"),
      expect.stringContaining('r2 announces the aggregate 20.0.0.0/8'),
    ]);
  });

  test('a filtered route is logged, and listed', async () => {
    const lab = await converged(line({}, { neighbors: { r1: { import: reject } } }));
    expect(logged(lab, 'filtered', 'r2')).toEqual([expect.stringContaining('rejects 20.1.0.0/16 from r1')]);
    expect(show(lab, 'r2: show bgp neighbor r1 rejected')).toMatchObject([
      { prefix: '20.1.0.0/16', asPath: [65_001] },
    ]);
    expect(Object.keys(bestPaths(lab, 'r2'))).toEqual(['20.2.0.0/16']);
  });
});

describe('validation', () => {
  const importing = (...rules: object[]) => ({ neighbors: { r2: { import: rules } } });

  test.each([
    [{ asn: 23_456 }, 'reserved'],
    [{ hold: '2s' }, '3s or more'],
    [{ neighbors: { r1: {} } }, 'its own neighbour'],
    [{ neighbors: { r9: {} } }, 'no node `r9`'],
    [importing({ match: { prefix: '10.0.0.0/16 le 8' } }), '16 <= ge <= le <= 32'],
    [importing({ match: { prefix: '10.0.0.1/16 le 24' } }), 'host bits'],
    [importing({ match: { asPath: '(65001' } }), 'missing closing )'],
    [importing({ set: { community: '70000:1' } }), 'up to 65535'],
  ])('refuses %j', (bgp, message) => {
    expect(() => labOf(line(bgp, {}))).toThrow(message);
  });

  test.each([
    [{ neighbors: { r2: { remoteAsn: 5 } } }, 'r2 is in AS 65002, not AS 5'],
    [{ neighbors: { r2: { relation: 'peer' } } }, 'r1 calls r2 its peer, but r2 calls r1 its customer'],
    [{ neighbors: { r2: { reflectorClient: true } } }, 'ignored'],
    [{ neighbors: { r2: { export: [{ set: { localPref: 1 } }] } } }, 'not sent to another AS'],
    [{ hold: '9s', keepalive: '5s' }, '3s is used'],
    [importing({ set: { med: 1 } }, { action: 'reject' }), 'never reached'],
  ])('warns of %j', (bgp, message) => {
    const { warnings } = labOf(line(bgp, { neighbors: { r1: { relation: 'customer' } } })).world.plan;
    expect(warnings[0].message).toContain(message);
  });
});
