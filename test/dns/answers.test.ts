import { expect, test } from 'vitest';
import { interpret } from '../../src/protocols/dns/interpret.ts';
import { NO_RECORDS } from '../../src/wire/dns/message.ts';
import { labOf } from '../support/lab.ts';

/** `ns` is the root, `cache` forwards to `resolver`, and `ask` gives the answer's records as lines. */
function serving(...lines: string[]) {
  const zone = ['$TTL 60', '@ SOA ns admin 1 1d 1h 1w 30', '@ NS ns', 'ns A 10.0.1.1', ...lines].join('\n');
  const hosts = {
    ns: { services: { dns: { zones: { '.': zone } } } },
    resolver: { services: { dns: {} } },
    cache: { services: { dns: { forwarders: 'resolver' } } },
    pc: {},
  };
  const lab = labOf({ hosts, lans: { lan: Object.keys(hosts) } });
  const dig = (words: string) => lab.result<any>(`pc: dig ${words}`);
  const ask = async (words: string): Promise<string[]> =>
    (await dig(words)).answer.map(({ name, type, data }: any) => `${name} ${type} ${data}`);
  return { dig, ask, warnings: lab.world.plan.warnings.map(({ message }) => message).join('\n') };
}

const SERVERS = ['ns', 'resolver', 'cache'];

test.each(SERVERS)('%s puts each address first in turn, whatever is asked between', async (server) => {
  const { ask } = serving(
    ...['pair 0 A 192.0.2.1', 'pair 0 A 192.0.2.2', 'www CNAME trio'],
    ...['trio AAAA ::1', 'trio AAAA ::2', 'trio AAAA ::3'],
  );
  const [pairs, trios]: string[][] = [[], []];
  for (let round = 0; round < 4; round++) {
    pairs.push((await ask(`@${server} pair`)).map((record) => record.at(-1)).join(''));
    trios.push((await ask(`@${server} www AAAA`)).map((record) => record.at(-1)).join(''));
  }
  expect(pairs).toEqual(['12', '21', '12', '21']);
  expect(trios).toEqual(['.123', '.231', '.312', '.123']);
});

test('an RRset is sent with its lowest TTL, in every section and in a transfer', async () => {
  const { dig, warnings } = serving(
    ...['@ 600 MX 1 mail', '@ 30 MX 2 mail', '@ 90 MX 3 mail', '@ 900 TXT alone'],
    ...['mail 10 A 192.0.2.1', 'mail 20 A 192.0.2.2', 'child 50 NS a', 'child 40 NS b'],
  );
  const ttls = (records: any[]) => records.map(({ ttl }) => ttl);
  const { answer, additional } = await dig('@ns . MX');
  expect([ttls(answer), ttls(additional)]).toEqual([
    [30, 30, 30],
    [10, 10],
  ]);
  expect(ttls((await dig('@ns www.child')).authority)).toEqual([40, 40]);
  const all = (await dig('@ns . AXFR')).answer;
  expect(ttls(all.filter(({ type }: any) => type === 'MX' || type === 'TXT'))).toEqual([30, 30, 30, 900]);
  expect(warnings).toMatch('differ in TTL: 600 and 30. They all get the lower one');
});

test("a resolver does not pass on another server's unequal TTLs", () => {
  const question = { name: 'www.', type: 'A' };
  const answer = [600, 60].map((ttl, index) => ({ ...question, ttl, data: `192.0.2.${index}` }));
  const header = { id: 0, response: true, opcode: 0, flags: ['aa'], rcode: 'NOERROR' } as const;
  expect(interpret({ ...header, ...NO_RECORDS, questions: [question], answer }, question, '.')).toMatchObject(
    {
      findings: [{ records: [{ ttl: 60 }, { ttl: 60 }] }],
    },
  );
});

test.each(SERVERS)('%s follows a DNAME below its owner, and not at it (RFC 6672 §2.3)', async (server) => {
  const { ask, dig } = serving('old DNAME new', 'old A 192.0.2.1', 'www.new A 192.0.2.2', 'up.new CNAME old');
  const redirected = (label: string) => ['old. DNAME new.', `${label}.old. CNAME ${label}.new.`];
  // The second time, from the cache.
  for (let round = 0; round < 2; round++) {
    expect(await ask(`@${server} www.old CNAME`)).toEqual(redirected('www'));
    expect(await ask(`@${server} www.old`)).toEqual([...redirected('www'), 'www.new. A 192.0.2.2']);
    expect(await ask(`@${server} up.old`)).toEqual([
      ...redirected('up'),
      'up.new. CNAME old.',
      'old. A 192.0.2.1',
    ]);
    expect(await dig(`@${server} none.old`)).toMatchObject({ rcode: 'NXDOMAIN', answer: { length: 2 } });
  }
});

test('a DNAME may loop, make too long a name, or hide records', async () => {
  const long = `${'x'.repeat(60)}.`.repeat(3);
  const { dig, warnings } = serving('grow DNAME a.grow', `far DNAME ${long}`, 'lost.far A 192.0.2.1');
  expect(await dig('@ns www.grow')).toMatchObject({ rcode: 'NOERROR', answer: { length: 2 } });
  expect(await dig('@resolver www.grow')).toMatchObject({ rcode: 'SERVFAIL' });
  expect(await dig(`@ns ${long}far`)).toMatchObject({ rcode: 'YXDOMAIN', answer: [{ type: 'DNAME' }] });
  expect(warnings).toMatch('lost.far. is never served');
  expect(() => serving('old DNAME a', 'old DNAME b')).toThrow('only one DNAME');
});
