import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/text/package.ts';
import { encodeData, parseData } from '../../src/wire/dns/data/codec.ts';
import { RECORD_TYPES } from '../../src/wire/dns/data/layouts.ts';
import { DnsSyntaxError } from '../../src/wire/dns/escapes.ts';
import { labOf, runOk } from '../support/lab.ts';
import { seeded } from '../support/seeds.ts';

const fixture = (name: string) => readFileSync(packagePath('test/fixtures/dns', name), 'utf8');
const FROM_NSD = fixture('types.expected.txt').trim().split('\n');
const line = ({ name, ttl, type, data }: any) => `${name} ${ttl} IN ${type} ${data}`;
const parse = (text: string) => parseData(text.split(' ')[0], text.split(' ').slice(1), 'example.com.');

test.each([
  ['as people write it', fixture('types.example.com.zone')],
  ['as dig prints it', FROM_NSD.join('\n')],
])('a zone with every type, %s, reaches a secondary as NSD serves it', async (_, zone) => {
  const hosts = {
    ns1: { services: { dns: { zones: { 'example.com': zone } } } },
    ns2: { services: { dns: { secondary: { 'example.com': 'ns1' } } } },
  };
  const lab = labOf({ hosts, links: [['ns1', 'ns2']] });
  expect(lab.world.plan.warnings).toEqual([]);
  await runOk(lab, ['wait converged']);
  const records = await lab.result<object[]>('ns2: show dns records');
  expect(records.map(line).sort()).toEqual(FROM_NSD.toSorted());
});

test('the zone leaves out only types that share the fields of another', () => {
  const types = new Set(FROM_NSD.map((record) => record.split(' ')[3]));
  const elsewhere = ['AAAA', 'CNAME', 'PTR', 'SRV'];
  const missing = RECORD_TYPES.filter((type) => !types.has(type) && !elsewhere.includes(type));
  expect(missing).toEqual(['DLV', 'MB', 'MG', 'MR', 'SIG']);
});

test.each([
  ['RRSIG A 13 3 1m 86400 0 1 @ AA==', 'A 13 3 60 19700102000000 19700101000000 1 example.com. AA=='],
  ['SVCB 1 . alpn=h2 dohpath=/q{?dns}', '1 . alpn="h2" dohpath="/q{?dns}"'],
  ['SVCB 1 . key3=\\000\\053', '1 . port=53'],
  ['NSEC next caa a A', 'next.example.com. A CAA'],
])('%s is read', (text, printed) => expect(parse(text)).toBe(printed));

test.each([
  ['DS 1 13 2 abc', 'DS digest: expected pairs of hexadecimal digits, not `abc`'],
  ['DS 1 SHA 2 ab', 'DS algorithm: expected an algorithm'],
  ['DNSKEY 257 3 13', 'DNSKEY key: expected bytes in base64, but the record ends'],
  ['DNSKEY 257 3 13 a$==', 'expected bytes in base64'],
  ['RRSIG A 13 3 60 20230229000000 0 1 @ AA==', 'RRSIG expiration: expected a time'],
  ['NSEC next A AAA', 'NSEC types: expected a record type, not `AAA`'],
  ['HINFO arm64', 'HINFO os: expected a string'],
  ['LOC 91 N 0 E 0', 'expected a place'],
  ['LOC 1 60 N 0 E 0', 'expected a place'],
  ['HTTPS 1 . alpm=h2', 'did you mean `alpn`?'],
  ['HTTPS 1 . alpn=h2,', 'alpn: expected protocols'],
  ['HTTPS 1 . port=1 port=2', 'port is given twice'],
  ['HTTPS 1 . port', 'port: expected a number'],
  ['HTTPS 1 . no-default-alpn=1', 'expected no value'],
  ['HTTPS 1 . ipv4hint=::1', 'ipv4hint: expected an IPv4 address'],
  ['TYPE65280 1 2', 'expected `\\#`, a length'],
  ['TYPE65280 \\# 2 ab', 'expected `\\#`, a length'],
  ['SSHFP \\# 1 01', 'these bytes are no SSHFP record'],
  ['NSEC \\# 7 00 010140 010140', 'these bytes are no NSEC record'],
  ['MX \\# 3 000a03', 'these bytes are no MX record'],
])('%s is refused', (text, message) => expect(() => parse(text)).toThrow(message));

test('damaged data is refused, or read as text that can be sent and read again', () => {
  const generic = (type: string, bytes: Buffer) =>
    parse(`${type} \\# ${bytes.length} ${bytes.toString('hex')}`);
  const property = fc.property(fc.constantFrom(...FROM_NSD), fc.nat(), fc.nat(255), (record, at, byte) => {
    const [, , , type, ...words] = record.split(' ');
    const bytes = encodeData(type, words.join(' '));
    bytes[at % bytes.length] = byte;
    let text: string;
    try {
      text = generic(type, bytes);
    } catch (error) {
      expect(error).toBeInstanceOf(DnsSyntaxError);
      return;
    }
    expect(generic(type, encodeData(type, text))).toBe(text);
  });
  fc.assert(property, seeded(1000, 100_000));
});
