import { describe, expect, test } from 'vitest';
import { type Host, HostError, RpcClient, serveRpc } from '../../src/host/index.ts';
import { runOk } from '../support/lab.ts';
import { seeds } from '../support/seeds.ts';
import { drawn, names, sites } from './sites.ts';

const TRANSPORTS = ['udp', 'tcp'] as const;

describe.for(TRANSPORTS)('over %s', (transport) => {
  function pair() {
    const lab = sites(names(2), {});
    const runs: string[] = [];
    const serve = () =>
      lab.spawn('m1', (host: Host) => {
        const server = serveRpc(
          host,
          { port: 7000, transport },
          {
            echo: (value: unknown) => [server.caller, value],
            refuse() {
              throw new HostError('no', 'not today');
            },
            async slow(name: string, milliseconds: number) {
              runs.push(name);
              await host.sleep(milliseconds);
              return name;
            },
          },
        );
      });
    serve();
    const client = lab.spawn('m2', (host: Host) => new RpcClient(host, { port: 7000, transport }));
    const call = (method: string, args: unknown[], options = {}) =>
      client
        .call('call', 'm1', method, args, options)
        .catch((error: HostError) => `${error.code}: ${error.message}`);
    return { lab, runs, serve, call };
  }

  test('plain data and errors come back to the caller', async () => {
    const { lab, call } = pair();
    const value = { map: new Map([[1, 2n]]), bytes: Uint8Array.of(1, 2), text: 'é\n' };
    const answers = Promise.all([call('echo', [value]), call('refuse', []), call('constructor', [])]);
    await lab.run('wait 1s');
    expect(await answers).toEqual([['m2', value], 'no: not today', expect.stringMatching(/^no-method/)]);
  });

  test('calls overlap, and one that is still running is not run again', async () => {
    const { lab, runs, call } = pair();
    const ended: unknown[] = [];
    void call('slow', ['long', 1800]).then((name) => ended.push(name));
    void call('slow', ['short', 10]).then((name) => ended.push(name));
    await lab.run('wait 3s');
    expect([runs, ended]).toEqual([
      ['long', 'short'],
      ['short', 'long'],
    ]);
  });

  test('a call that is sent again to a restarted server is refused, not repeated', async () => {
    const { lab, runs, serve, call } = pair();
    const answer = call('slow', ['once', 1000]);
    await lab.run('wait 100ms', 'node m1 crash', 'node m1 restart');
    serve();
    await lab.run('wait 6s');
    expect(await answer).toMatch(/^restarted/);
    const next = call('slow', ['next', 0]);
    await lab.run('wait 1s');
    expect([await next, runs]).toEqual(['next', ['once', 'next']]);
  });

  test('a call ends at its deadline', async () => {
    const { lab, call } = pair();
    const answer = call('slow', ['late', 9000], { deadline: 700 }).then((text) => [text, lab.world.sim.now]);
    await lab.run('wait 1s');
    expect(await answer).toEqual(['timeout: m1 did not answer `slow` within 700ms', 700e6]);
  });
});

test('the checker catches a server that repeats calls, and a client that makes answers up', async () => {
  const program = `export default (host) => ({
    increment(ticket) {
      if (ticket === 0) for (const _ of [1, 2]) host.emit('executed', ticket);
      return 1;
    },
  });`;
  await runOk(sites(names(2), { rpc: { server: 'm1', members: 'm2', program: 'own.ts' } }, { program }), [
    'workload rpc --ops 2',
    { line: 'check rpc', expect: { properties: { once: false, executed: false } } },
  ]);
});

test.for(TRANSPORTS.flatMap((transport) => seeds(3, 1000).map((seed) => [transport, seed] as const)))(
  'over %s, at-most-once never runs a call twice, whatever fails (seed %i)',
  async ([transport, seed]) => {
    const { members, options } = drawn(seed);
    await runOk(
      sites(members, { rpc: { server: members[0], members, transport, retry: '100ms' } }, options),
      [
        'chaos 5s --every 400ms &',
        'workload rpc --duration 5s --think 150ms',
        'workload rpc --ops 10 --semantics at-least-once',
        { line: 'check rpc', expect: { verdict: 'valid', answered: '> 0' } },
      ],
    );
  },
);
