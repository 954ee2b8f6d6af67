import { expect, test } from 'vitest';
import { interpret } from '../../src/protocols/dns/interpret.ts';
import { Random } from '../../src/sim/random.ts';
import { NO_RECORDS } from '../../src/wire/dns/message.ts';
import { flattenFields } from '../support/fields.ts';
import { labOf, runOk } from '../support/lab.ts';
import { seeds } from '../support/seeds.ts';
import { dissect } from '../wire/frames.ts';

const zone = (...lines: string[]) => ['$TTL 60', '@ SOA ns admin 1 1d 1h 1w 30', ...lines].join('\n');
const serving = (zones: object) => ({ services: { dns: { zones } } });
const bigText = Array.from({ length: 20 }, (_, index) => `big TXT "${index} ${'x'.repeat(100)}"`);

function internet() {
  const addresses = { client: 10, cache: 11, resolver: 12, root: 1, a: 2, b: 3, c: 4 };
  const com = zone(
    '@ NS ns',
    'ns A 10.0.0.2',
    'www A 10.0.0.80',
    'out CNAME www.net.',
    'ping CNAME pong.net.',
    ...bigText,
  );
  return labOf({
    hosts: {
      client: { nameServers: 'cache', searchDomain: 'com' },
      cache: { services: { dns: { forwarders: 'resolver' } } },
      resolver: { services: { dns: {} } },
      root: serving({
        '.': zone(
          ...[
            '@ NS ns',
            'ns A 10.0.0.1',
            'com NS ns.com',
            'com NS ns2.com',
            'ns.com A 10.0.0.2',
            'ns2.com A 10.0.0.3',
          ],
          ...['net NS ns.net', 'ns.net A 10.0.0.4', 'org NS server.net', 'lame NS ns.net'],
          ...['hen NS ns.egg', 'egg NS ns.hen', 'dead NS ns.nowhere'],
        ),
      }),
      a: serving({ com }),
      b: serving({ com }),
      c: serving({
        net: zone(
          '@ NS ns',
          'ns A 10.0.0.4',
          'server A 10.0.0.4',
          'www 0 A 10.0.0.81',
          'pong CNAME ping.com.',
        ),
        org: zone('@ NS server.net.', 'www A 10.0.0.82'),
      }),
    },
    lans: {
      lan: {
        subnet: '10.0.0.0/24',
        members: Object.fromEntries(
          Object.entries(addresses).map(([name, host]) => [name, `10.0.0.${host}`]),
        ),
      },
    },
  });
}

const dig = (words: string, expected: object) => ({ line: `client: dig ${words}`, expect: expected });

test('it follows referrals, glueless delegations and CNAMEs across zones, and falls back to TCP', async () => {
  const results = await runOk(internet(), [
    dig('www.com', { flags: ['rd', 'ra'], answer: [{ data: '10.0.0.80', ttl: 60 }] }),
    dig('www.org', { answer: [{ data: '10.0.0.82' }] }),
    dig('out.com', { answer: [{ data: 'www.net.' }, { data: '10.0.0.81', ttl: 0 }] }),
    dig('www.org +trace', { flags: ['aa'], server: '10.0.0.4' }),
    dig('@a big.com TXT +ignore', { flags: ['tc'] }),
    dig('big.com TXT', { transport: 'tcp' }),
  ]);
  expect((results.at(-1)!.result as any).answer).toHaveLength(20);
});

test('answers and denials come from the cache until their TTLs run out', async () => {
  await runOk(internet(), [
    ...['www.com', 'no.com', 'www.com MX'].map((words) => `client: dig ${words}`),
    'node a crash',
    'node b crash',
    'wait 20s',
    dig('www.com', { answer: [{ ttl: 39 }] }),
    dig('no.com TXT', { rcode: 'NXDOMAIN', authority: [{ ttl: 9 }] }),
    dig('www.com MX', { rcode: 'NOERROR', authority: [{ type: 'SOA' }] }),
    dig('www.com +norecurse', { answer: [{ data: '10.0.0.80' }] }),
    dig('ns.com +norecurse @resolver', { rcode: 'REFUSED' }),
    'wait 10s',
    dig('no.com', { rcode: 'SERVFAIL' }),
    'wait 30s',
    dig('www.com', { rcode: 'SERVFAIL' }),
  ]);
});

test.each(['a', 'b'])('a second server answers when %s is down', async (server) => {
  await runOk(internet(), [`node ${server} crash`, dig('www.com', { answer: [{ data: '10.0.0.80' }] })]);
});

test.each([
  ['www.lame', /no server of lame\. helped: 10\.0\.0\.4 said REFUSED .*a lame delegation/],
  ['www.hen', /ns\.egg\. has no glue, and can only be found by asking itself/],
  ['www.dead', /ns\.nowhere\. does not exist/],
  ['ping.com', /the CNAMEs loop at ping\.com\./],
  ['typo', /10\.0\.0\.11 said NXDOMAIN: typo\.com\. does not exist in the zone com\./],
  ['big.com', /big\.com\. has no A record/],
])('%s fails quickly, and says why', async (name, reason) => {
  const lab = internet();
  const [{ error, time }] = await lab.run(`client: ping -c 1 ${name}`);
  expect(error).toMatch(reason);
  expect(time).toBeLessThan(1);
  expect(lab.stats.frames).toBeLessThan(60);
});

test('the stub says what is wrong with its own servers', async () => {
  const lab = internet();
  const verdict = async (step: string) =>
    ((await lab.run(step, 'client: why www.com')).at(-1)!.result as any).verdict;
  expect(await verdict('partition resolver root')).toMatch(
    'no server of the root helped: 10.0.0.1 cannot be reached',
  );
  expect(await verdict('client: set nameServers root')).toMatch('does not offer recursion');
  expect(await verdict('client: set nameServers client')).toMatch('runs no name server');
  expect(await verdict('client: unset nameServers')).toMatch('client has no name server configured');
});

test('its queries have unrelated IDs and ports', async () => {
  const lab = internet();
  const seen = { 'dns.id': new Set(), 'udp.srcport': new Set() };
  lab.world.network.sent.on(lab.world.scope, (frame, { node }) => {
    const layers = dissect(frame.bytes);
    if (node !== 'resolver' || !layers.at(-1)!.summary.startsWith('query')) return;
    for (const { name, value } of layers.flatMap(({ fields }) => flattenFields(fields)))
      seen[name!]?.add(value);
  });
  await lab.run(...Array.from({ length: 10 }, (_, index) => `client: dig n${index}.com`));
  for (const values of Object.values(seen)) {
    expect(values.size).toBe(11);
    expect([...values].filter((value) => values.has((value as number) + 1))).toEqual([]);
  }
});

test('a server is believed only about its own zone', () => {
  const question = { name: 'www.evil.com.', type: 'A' };
  const record = (name: string, type: string, data: string) => ({ name, ttl: 60, type, data });
  const reply = {
    id: 1,
    response: true,
    opcode: 0,
    flags: [],
    rcode: 'NOERROR',
    questions: [question],
    ...NO_RECORDS,
  };
  const alias = record('www.evil.com.', 'CNAME', 'bank.com.');
  const forged = record('bank.com.', 'A', '10.6.6.6');
  const read = (parts: object) => interpret({ ...reply, ...parts }, question, 'evil.com.');
  expect(read({ flags: ['aa'], answer: [alias, forged] })).toEqual({
    findings: [{ kind: 'alias', records: [alias] }],
  });
  expect(
    read({ authority: [record('www.evil.com.', 'NS', 'bank.com.')], additional: [forged] }),
  ).toMatchObject({ glue: [] });
  expect(read({ authority: [record('com.', 'NS', 'ns.evil.com.')] })).toHaveProperty('complaint');
});

test.each(seeds(4, 300))('no record outlives its TTL, under loss and restarts (seed %i)', async (seed) => {
  const random = new Random(`ttl/${seed}`);
  const ttl = random.integer(2, 30);
  const lab = labOf({
    seed,
    hosts: {
      client: { nameServers: 'cache' },
      cache: { services: { dns: { forwarders: 'resolver' } } },
      resolver: {},
      root: {},
      ns: {},
    },
    lans: { lan: { members: ['client', 'cache', 'resolver', 'root', 'ns'], loss: '5%' } },
    systems: {
      dns: {
        root: 'root',
        zones: { 'a.com': 'ns' },
        resolvers: 'resolver',
        ttl: `${ttl}s`,
        names: { 'w.com': 'x.a.com' },
      },
    },
  });
  // When each value, or the name's absence, was last the truth.
  const endedAt = new Map<string, number>();
  let current = 'NXDOMAIN';
  let answered = 0;
  for (let round = 1; round <= 25; round++) {
    if (random.chance(0.3)) {
      const next = current !== 'NXDOMAIN' && random.chance(0.3) ? 'NXDOMAIN' : `192.0.2.${round}`;
      await runOk(lab, [
        next === 'NXDOMAIN' ? 'unset systems dns names x.a.com' : `set systems dns names x.a.com ${next}`,
      ]);
      endedAt.set(current, lab.stats.virtualSeconds).set(next, Infinity);
      current = next;
    }
    if (random.chance(0.1)) await lab.run(`node ${random.pick(['cache', 'resolver', 'root', 'ns'])} restart`);
    const [, { result, time }]: any = await lab.run(
      `wait ${random.integer(1, 500 * ttl)}ms`,
      'client: dig w.com',
    );
    if (!['NOERROR', 'NXDOMAIN'].includes(result.rcode)) continue;
    answered++;
    const last =
      result.rcode === 'NXDOMAIN' ? { ...result.authority[0], data: 'NXDOMAIN' } : result.answer.at(-1);
    // A frame's time in flight is the one thing that a TTL does not count.
    expect(time + last.ttl).toBeLessThanOrEqual(Math.min(endedAt.get(last.data) ?? time, time) + ttl + 0.01);
  }
  expect(answered).toBeGreaterThan(15);
});

test('`why --udp 53` reaches a name server, though its probe is no query', async () => {
  const lab = labOf({ hosts: { a: {}, ns: { services: { dns: {} } } }, links: [['a', 'ns']] });
  expect(await lab.result('a: why --udp 53 ns')).toMatchObject({ reached: true });
  expect(await lab.result('a: why --udp 54 ns')).toMatchObject({ reached: false });
});
