import { describe, expect, test } from 'vitest';
import { ROUTE_HEARD } from '../../src/protocols/bgp/events.ts';
import { SECOND } from '../../src/sim/time.ts';
import { labOf, runOk, show } from '../support/lab.ts';
import { bestPaths, line, logged, routeTo } from './networks.ts';

/** a and c are internal peers over b, which runs only OSPF. */
function overOspf(extra: object = {}) {
  return {
    routers: {
      a: {
        loopback: '1.0.0.1',
        ospf: true,
        bgp: { asn: 1, networks: ['20.1.0.0/16'], neighbors: { c: {} } },
      },
      b: { ospf: true },
      c: { loopback: '1.0.0.3', ospf: true, bgp: { asn: 1, neighbors: { a: {} } } },
    },
    lans: { left: { members: ['a', 'b'] }, right: { members: ['b', 'c'] } },
    ...extra,
  };
}

describe('coming up', () => {
  test('of two connections, the one that the higher ID began is kept', async () => {
    const lab = labOf(line({}, {}));
    await runOk(lab, ['wait converged', 'wait 5m']);
    const open = lab.world.node('r1').kernel!.tcp.connections();
    expect(open.map(({ localPort, state }) => [localPort, state])).toEqual([[179, 'ESTABLISHED']]);
    expect(logged(lab, 'session-down')).toEqual([]);
  });

  test.each([
    ['a wrong AS', line({ neighbors: { r2: { remoteAsn: 7 } } }, {}), /in AS 65002, but AS 7 is expected/],
    ['no shared segment', { ...line({}, {}), links: [] }, /needs a segment/],
    ['no route to a loopback', line({}, { asn: 65_001 }), /no route to the peer's address 20.2.0.1/],
    [
      'a neighbour without BGP',
      { ...line({}), routers: { ...line({}, {}).routers, r2: {} }, links: [['r1', 'r2']] },
      /refused/,
    ],
    ['a link that loses all', { ...line({}, {}), links: [{ members: ['r1', 'r2'], loss: 1 }] }, /TCP/],
  ])('%s is explained, and does not hold back `wait converged`', async (_, topology, reason) => {
    const lab = labOf(topology);
    await runOk(lab, ['wait converged']);
    expect(lab.stats.virtualSeconds).toBeLessThan(130);
    expect(show(lab, 'r1: show bgp summary')[0].reason).toMatch(reason);
    await runOk(lab, ['wait 1h', 'r1: ping -c 1 r1', 'wait converged']);
    expect(logged(lab, 'session-failed', 'r1')[0]).toMatch(reason);
    expect(logged(lab, 'session-failed', 'r1').length).toBeLessThan(3);
  });

  test('a neighbour that is listed at one end only is turned away until it is listed at both', async () => {
    const topology = line({}, {});
    topology.routers.r2.bgp.neighbors = {};
    const lab = labOf(topology);
    await runOk(lab, ['wait converged']);
    expect(show(lab, 'r1: show bgp summary')[0].reason).toContain('connection rejected');
    expect(logged(lab, 'stranger', 'r2')).toHaveLength(1);
    await runOk(lab, ['r2: set bgp neighbors r1 relation peer', 'wait converged']);
    expect(bestPaths(lab, 'r1')['20.2.0.0/16']).toEqual([65_002]);
  });

  test('`wait converged` waits for iBGP after OSPF, and again after a restart that its peer did not see', async () => {
    const lab = labOf(overOspf());
    for (const steps of [
      [],
      ['node c crash', 'node c restart'],
      ['node a crash', 'wait 10m', 'node a restart'],
    ]) {
      await runOk(lab, [...steps, 'wait converged']);
      expect(routeTo(lab, 'c', '20.1.0.0/16')).toMatchObject({ kind: 'ibgp' });
    }
  });

  test('each of two parallel links has a session', async () => {
    const topology = line({ multipath: true }, {});
    const lab = labOf({ ...topology, links: [...topology.links, ...topology.links] });
    const devs = () => routeTo(lab, 'r1', '20.2.0.0/16').nextHops.map(({ dev }: any) => dev);
    await runOk(lab, ['wait converged']);
    expect(devs()).toEqual(['r1-r2', 'r1-r2-2']);
    expect(show(lab, 'r2: show bgp 20.1.0.0/16')[1].lostOn).toBe('neighbour address');
    await runOk(lab, ['link r1-r2 down', 'wait 1ms']);
    expect(devs()).toEqual(['r1-r2-2']);
  });
});

describe('going down', () => {
  test.each(['link r1-r2 set loss=100%', 'partition r1 r2', 'partition r1 -> r2'])(
    '`%s` is waited out',
    async (fault) => {
      const lab = labOf(line({}, {}, {}));
      await runOk(lab, ['wait converged', fault, 'wait 55s']);
      expect(bestPaths(lab, 'r3')).toHaveProperty(['20.1.0.0/16']);
      await runOk(lab, ['wait converged']);
      expect(Object.keys(bestPaths(lab, 'r3'))).toEqual(['20.2.0.0/16', '20.3.0.0/16']);
      expect(Object.keys(bestPaths(lab, 'r1'))).toEqual(['20.1.0.0/16']);
      expect(logged(lab, 'session-down', 'r2')[0]).toMatch(/hold timer expired/i);
      await runOk(lab, ['wait 1h', 'heal', 'link r1-r2 set loss=0', 'wait converged']);
      expect(bestPaths(lab, 'r3')['20.1.0.0/16']).toEqual([65_002, 65_001]);
    },
  );

  test('the lower hold time is used, and a hold time of zero sends no keepalives', async () => {
    const lab = labOf(line({ hold: '9s' }, {}, { hold: 0 }));
    await runOk(lab, ['wait converged', 'link r1-r2 set loss=100%', 'wait 9s']);
    expect(show(lab, 'r2: show bgp summary').map(({ state }: any) => state === 'Established')).toEqual([
      false,
      true,
    ]);
    await runOk(lab, ['link r1-r2 down', 'wait 2m']);
    const { frames } = lab.stats;
    await runOk(lab, ['wait 1h']);
    expect(lab.stats.frames).toBe(frames);
  });

  test('`clear bgp` resets a session, and with --soft only repeats its routes', async () => {
    const lab = labOf(line({}, {}));
    await runOk(lab, ['wait converged', 'r1: clear bgp r2 --soft', 'wait converged']);
    expect(show(lab, 'r1: show bgp neighbor r2')).toMatchObject([{ updatesIn: 2, updatesOut: 2 }]);
    expect(show(lab, 'r1: show ip bgp neighbors')).toMatchObject([{ neighbor: 'r2', hold: '90s' }]);
    expect(logged(lab, 'session-down')).toEqual([]);
    await runOk(lab, ['r1: clear bgp', 'wait converged']);
    expect(logged(lab, 'session-down', 'r2')).toEqual([
      expect.stringContaining('Cease (administrative reset)'),
    ]);
    expect(bestPaths(lab, 'r1')['20.2.0.0/16']).toEqual([65_002]);
  });
});

describe('updates', () => {
  test('prefixes with the same attributes share messages, which a slow link delays', async () => {
    const networks = Array.from({ length: 2000 }, (_, index) => `30.${index >> 8}.${index & 255}.0/24`);
    const lab = labOf({ ...line({ networks }, {}), links: [{ members: ['r1', 'r2'], bandwidth: '10kbps' }] });
    await runOk(lab, ['wait converged']);
    // 8,000 bytes of prefixes.
    expect(show(lab, 'r2: show bgp summary')).toMatchObject([{ accepted: 2000, updatesIn: 2 }]);
  });

  test.each([
    [{}, 22.5, 30.2],
    [{ mrai: '4s' }, 3, 4.2],
  ])('with %j, announcements of one prefix are an MRAI apart', async (timers, least, most) => {
    const lab = labOf(line({}, { ...timers, networks: [] }, {}));
    const times: number[] = [];
    lab.world.sim.trace.on(
      lab.world.scope,
      ROUTE_HEARD,
      ({ time, place }) => place === 'r3' && times.push(time / SECOND),
    );
    for (let prepend = 1; prepend < 70; prepend++) {
      await lab.run(`r1: set bgp neighbors r2 export [{ set: { prepend: ${prepend} } }]`, 'wait 1s');
    }
    expect(times.length).toBeGreaterThan(2);
    for (const [index, time] of times.slice(1).entries()) {
      expect(time - times[index]).toBeGreaterThanOrEqual(least);
      expect(time - times[index]).toBeLessThanOrEqual(most);
    }
    await runOk(lab, ['wait converged']);
    expect(bestPaths(lab, 'r3')['20.1.0.0/16']).toHaveLength(71);
  });

  test('a vector travels one AS in each round', async () => {
    const lab = labOf(line({}, {}, {}, {}));
    const first = await lab.result<any[]>('wait rounds 1');
    expect(show(lab, 'r1: show bgp vector').map(({ distance }: any) => distance)).toEqual([0, 1]);
    const rounds = [...first, ...(await lab.result<any[]>('wait rounds'))];
    expect(
      rounds.map(({ changed }) => changed.filter(({ router, via }: any) => router === 'r1' && via)),
    ).toEqual(
      [1, 2, 3].map((distance) => [
        { router: 'r1', prefix: `20.${distance + 1}.0.0/16`, distance, via: 'r2' },
      ]),
    );
  });

  test.each(['30s', '0'])(
    'two routers that each prefer the other settle, with an MRAI of %s',
    async (mrai) => {
      const prefer = { import: [{ set: { localPref: 200 } }] };
      const topology = line({ mrai, neighbors: { r3: prefer } }, {}, { mrai, neighbors: { r1: prefer } });
      const lab = labOf({ ...topology, links: [...topology.links, ['r1', 'r3']] });
      await runOk(lab, ['wait converged']);
      expect(
        ['r1', 'r3'].map((name) => bestPaths(lab, name)['20.2.0.0/16'].length).sort((a, b) => a - b),
      ).toEqual([1, 2]);
    },
  );
});

describe('set', () => {
  test('policy, networks, aggregates and the keepalive change without a reset', async () => {
    const lab = labOf(line({}, {}, {}));
    const after = async (step: string) => {
      await runOk(lab, [step, 'wait converged']);
      return bestPaths(lab, 'r3');
    };
    expect(await after('wait 1s')).toHaveProperty(['20.1.0.0/16']);
    for (const [neighbor, list] of [
      ['r1', 'import'],
      ['r3', 'export'],
    ]) {
      expect(
        await after(`r2: set bgp neighbors ${neighbor} ${list} [{ action: reject }]`),
      ).not.toHaveProperty(['20.1.0.0/16']);
      expect(await after(`r2: unset bgp neighbors ${neighbor} ${list}`)).toHaveProperty(['20.1.0.0/16']);
    }
    expect(await after('r2: set bgp neighbors r1 relation provider')).not.toHaveProperty(['20.1.0.0/16']);
    expect(await after('r2: set bgp neighbors r3 relation customer')).toHaveProperty(['20.1.0.0/16']);
    expect(await after('r2: set bgp aggregates { prefix: 20.0.0.0/8, summaryOnly: true }')).toEqual({
      '20.0.0.0/8': [65_002],
      '20.3.0.0/16': [],
    });
    await after('r2: unset bgp aggregates');
    await after('r2: set bgp keepalive 5s');
    expect(Object.keys(await after('r1: set bgp networks 30.0.0.0/8'))).toEqual([
      '20.2.0.0/16',
      '20.3.0.0/16',
      '30.0.0.0/8',
    ]);
    expect(logged(lab, 'session-down')).toEqual([]);
  });

  test('what is in the OPEN resets the sessions, and removing BGP takes its routes away', async () => {
    const lab = labOf(line({}, {}, {}));
    await runOk(lab, ['wait converged', 'r2: set bgp asn 7', 'r1: set bgp hold 12s', 'wait converged']);
    expect(bestPaths(lab, 'r3')['20.1.0.0/16']).toEqual([7, 65_001]);
    expect(show(lab, 'r2: show bgp neighbor r1')[0].hold).toBe('12s');
    await runOk(lab, ['r2: unset bgp', 'wait 10ms']);
    expect(routeTo(lab, 'r2', '20.1.0.0/16')).toBeUndefined();
    expect(routeTo(lab, 'r3', '20.1.0.0/16')).toBeUndefined();
    await runOk(lab, ['wait converged']);
  });
});
