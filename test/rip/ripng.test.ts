import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dissectRipng } from '../../src/protocols/rip/dissect.ts';
import { prefixOf, UNSPECIFIED } from '../../src/wire/address.ts';
import { ipv6Of, parseIpv6 } from '../../src/wire/ipv6-address.ts';
import { decodeRipng, encodeRipng, splitRipng } from '../../src/wire/ripng.ts';
import { labOf, runOk, show } from '../support/lab.ts';
import { seeded } from '../support/seeds.ts';

const hexOf = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');

test('messages are laid out as in RFC 2080', () => {
  const request = encodeRipng({ command: 'request', entries: [], wholeTable: true });
  expect(hexOf(request)).toBe(`01010000${'00'.repeat(19)}10`);
  expect(decodeRipng(request)).toMatchObject({ value: { wholeTable: true, entries: [] } });
  const entry = {
    prefix: prefixOf(parseIpv6('2001:db8::')!, 32),
    nextHop: parseIpv6('fe80::9')!,
    metric: 3,
    tag: 7,
  };
  expect(hexOf(encodeRipng({ command: 'response', entries: [entry] }))).toBe(
    `02010000fe80${'00'.repeat(13)}09000000ff20010db8${'00'.repeat(12)}00072003`,
  );
});

test('what is encoded is decoded, in messages that fit the link, and damage never throws', () => {
  const groups = fc.array(fc.nat(0xffff), { minLength: 7, maxLength: 7 });
  const entry = fc.record({
    prefix: fc
      .tuple(groups, fc.nat(128))
      .map(([rest, length]) => prefixOf(ipv6Of([0x2001, ...rest]), length)),
    nextHop: fc.constantFrom(UNSPECIFIED, parseIpv6('fe80::1')!, parseIpv6('fe80::2')!),
    metric: fc.integer({ min: 1, max: 16 }),
    tag: fc.nat(0xffff),
  });
  const property = fc.property(
    fc.array(entry, { maxLength: 150, size: 'max' }),
    fc.nat(),
    fc.nat(255),
    (entries, at, byte) => {
      const messages = splitRipng(entries, 1280).map((part) =>
        encodeRipng({ command: 'response', entries: part }),
      );
      expect(messages.flatMap((bytes) => (decodeRipng(bytes) as any).value.entries)).toEqual(entries);
      for (const bytes of messages) {
        expect(bytes.length).toBeLessThanOrEqual(1280 - 48);
        for (const damaged of [bytes.with(at % bytes.length, byte), bytes.subarray(0, at % bytes.length)]) {
          decodeRipng(damaged);
          dissectRipng(damaged);
        }
      }
    },
  );
  fc.assert(property, seeded());
});

const learned = (lab: any, name: string) =>
  show(lab, `${name}: show route`).flatMap(({ protocol, prefix }: any) => (protocol === 'rip' ? prefix : []));

test("FRR's aggregate stands in for its parts, and each version stops alone", async () => {
  const b = { rip: { routes: ['fd01:0:1::/48', 'fd01:0:2::/48', '20.0.0.0/8'] } };
  const lab = labOf({ ipv6: true, routers: { a: { rip: true }, b }, links: [['a', 'b']] });
  await runOk(lab, ['b: vtysh -c conf -c "router ripng" -c "aggregate-address fd01::/32"', 'wait converged']);
  expect(learned(lab, 'a')).toEqual(['20.0.0.0/8', 'fd01::/32']);
  const [table] = await runOk(lab, ['b: vtysh -c "show ipv6 ripng"']);
  expect(table.text()).toContain('R(s/S) fd01:0:1::/48');
  await runOk(lab, ['a: vtysh -c conf -c "no router ripng"']);
  expect(learned(lab, 'a')).toEqual(['20.0.0.0/8']);
});

// FRR's ripng_output_process skips a suppressed route, whatever its metric.
test('a route that an aggregate hides is not poisoned, but times out', async () => {
  const b = { rip: { routes: ['fd01:0:1::/48'] } };
  const lab = labOf({ ipv6: 'only', routers: { a: { rip: true }, b }, links: [['a', 'b']] });
  const aggregate = 'b: vtysh -c conf -c "router ripng" -c "aggregate-address fd01::/32"';
  await runOk(lab, ['wait converged', aggregate, 'wait 2m']);
  expect(learned(lab, 'a')).toEqual(['fd01::/32', 'fd01:0:1::/48']);
  await runOk(lab, ['wait 61s']);
  expect(learned(lab, 'a')).toEqual(['fd01::/32']);
});

test('an aggregate goes with its last part, and comes back with its first', async () => {
  const b = { rip: { routes: ['fd01:0:1::/48', 'fd01:0:2::/48'] } };
  const lab = labOf({ ipv6: 'only', routers: { a: { rip: true }, b }, links: [['a', 'b']] });
  const after = async (line: string) => {
    await runOk(lab, [`b: vtysh -c conf -c "router ripng" -c "${line}"`, 'wait 4m']);
    return learned(lab, 'a');
  };
  expect(await after('aggregate-address fd01::/32')).toEqual(['fd01::/32']);
  expect(await after('aggregate-address fd01::/16')).toEqual(['fd01::/16']);
  expect(await after('no route fd01:0:1::/48')).toEqual(['fd01::/16']);
  expect(await after('no route fd01:0:2::/48')).toEqual([]);
  expect(await after('route fd01:0:3::/48')).toEqual(['fd01::/16']);
});

test.each([
  [{ passive: true }, 'RIPng is passive'],
  [{ prefixListOut: 'NONE' }, 'filtered by prefix-list NONE'],
  [{ offsetOut: 14 }, 'metric 16'],
])('why explains %j', async (rip, cause) => {
  const b = { rip, loopback: 'fd00::2', prefixLists: { NONE: ['fd09::/32'] } };
  const lab = labOf({ ipv6: 'only', routers: { a: { rip: true }, b }, links: [['a', 'b']] });
  const results = await lab.runScript(['wait converged', 'a: why fd00::2']);
  expect(results[1].text()).toContain(cause);
});
