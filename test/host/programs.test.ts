import { expect, test } from 'vitest';
import { type Host, HostError, Messenger, RpcClient, serveRpc } from '../../src/host/index.ts';
import { labOf, runOk } from '../support/lab.ts';
import { chain } from '../support/networks.ts';

test('curl fetches a page across routers, and says why when it cannot', async () => {
  const topology = chain();
  topology.hosts.bob = { services: { http: { pages: { about: 'us' } } } };
  await runOk(labOf(topology), [
    { line: 'alice: curl http://bob/about', expect: { status: 200, body: 'us' } },
    { line: 'alice: show log', expect: { not: [{ event: 'reset' }] } },
    { line: 'alice: curl bob/nothing', expect: { status: 404 } },
    { line: 'alice: curl bob:81', expect: { status: 0, error: { contains: 'refused' } } },
    { line: 'alice: curl ftp://bob', expect: { error: 'must start with http' } },
    { line: 'bob: show http', expect: [{ client: '10.0.1.10', path: '/about' }] },
    'wait 1s',
    { line: 'bob: show sockets', expect: { length: 1 } },
  ]);
});

test('a connection that fails has a code that tells why', async () => {
  const lab = labOf(chain());
  await runOk(lab, ['wait converged']);
  lab.spawn('bob', ({ tcp }: Host) => void tcp.listen(80, (connection) => connection.abort()));
  const codes: string[] = [];
  lab.spawn('alice', async ({ tcp }: Host) => {
    for (const [peer, port] of [
      ['bob', 81],
      ['bob', 80],
      ['192.0.2.1', 80],
    ] as const) {
      await tcp
        .connect(peer, port)
        .then((connection) => connection.read())
        .catch((error: HostError) => codes.push(error.code));
    }
  });
  await runOk(lab, ['wait 10s']);
  expect(codes).toEqual(['refused', 'reset', 'unreachable']);
});

test('a crash keeps what was synced and nothing else; a wipe keeps nothing', async () => {
  const lab = labOf(chain());
  lab.spawn('alice', async ({ disk }: Host) => {
    disk.write('a', 'kept');
    const synced = disk.sync();
    await synced;
    disk.write('a', 'XX', 1);
    disk.append('a', 'lost');
    disk.rename('a', 'b');
    disk.write('c', 'lost');
  });
  const { disk } = lab.world.node('alice').machine;
  await runOk(lab, ['wait 1s', 'node alice crash']);
  expect([disk.list(), Buffer.from(disk.read('a')!).toString()]).toEqual([['a'], 'kept']);
  await runOk(lab, ['node alice wipe']);
  expect(disk.list()).toEqual([]);
});

test('work queues on the CPU, timers follow the drift, and a pause holds both back', async () => {
  const lab = labOf(chain({ alice: { clock: { offset: '5s', drift: '10%' } } }));
  const seen: [string, number][] = [];
  const note = (what: string) => () => seen.push([what, Math.round(lab.world.sim.now / 1e6)]);
  lab.spawn('alice', (host: Host) => {
    expect(host.clock.now()).toBe(5000);
    void host.work(30).then(note('first'));
    void host.work(30).then(note('second'));
    host.after(110, note('timer'));
    host.after(220, note('held'));
  });
  await runOk(lab, ['wait 150ms', 'node alice pause', 'wait 850ms', 'node alice resume', 'wait 1ms']);
  expect(seen).toEqual([
    ['first', 30],
    ['second', 60],
    ['timer', 100],
    ['held', 1000],
  ]);
});

test('RPC runs each call once through loss, and has a deadline', async () => {
  const lab = labOf(chain({ link: { loss: '20%' } }));
  const options = { port: 7000, transport: 'udp', deadline: 60_000 } as const;
  let total = 0;
  const outcomes: unknown[] = [];
  lab.spawn('bob', (host: Host) => void serveRpc(host, options, { add: () => ++total }));
  lab.spawn('alice', async (host: Host) => {
    const client = new RpcClient<{ add(): number }>(host, options);
    for (let call = 0; call < 50; call++) outcomes.push(await client.to('bob').add());
    outcomes.push(
      await client
        .to('carol')
        .add()
        .catch((error: HostError) => error.code),
    );
  });
  await runOk(lab, ['wait 5m']);
  expect(outcomes).toEqual([...Array.from({ length: 50 }, (_, index) => index + 1), 'timeout']);
});

test('messages over TCP arrive once and in order, through a partition', async () => {
  const lab = labOf(chain());
  const received: number[] = [];
  lab.spawn(
    'bob',
    (host: Host) => new Messenger<number>(host, { port: 9, receive: (each) => received.push(each) }),
  );
  lab.spawn('alice', async (host: Host) => {
    const messenger = new Messenger<number>(host, { port: 9 });
    for (let each = 0; each < 100; each++) {
      messenger.send('bob', each);
      await host.sleep(100);
    }
  });
  await runOk(lab, ['wait 2s', 'partition alice bob', 'wait 20m', 'heal', 'wait 2m']);
  expect(received).toEqual([...Array(100).keys()]);
});

test('a rejection that no one handles fails the run, with its node and time', async () => {
  const lab = labOf(chain());
  lab.spawn('bob', (host: Host) => {
    host.after(1500, async () => {
      throw new Error('oops');
    });
  });
  await lab.run('wait 2s');
  expect(lab.failures).toEqual([{ time: 1.5, node: 'bob', message: expect.stringContaining('oops') }]);
});
