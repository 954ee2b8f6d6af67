import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/text/package.ts';
import { folderWith, labOf } from '../support/lab.ts';
import { seeded } from '../support/seeds.ts';
import { errorsOf } from '../topology/support.ts';

const HEAD = '$TTL 1h\n@ SOA ns admin 1 1d 1h 1w 5m\n  NS ns\nns A 10.0.0.1\n';

function labWith(files: Record<string, string>) {
  const topology = { hosts: { ns: { services: { dns: { zones: { 'example.com': 'db.zone' } } } } } };
  return labOf(topology, { file: join(folderWith(files), 'lab.yaml') });
}

test.each([
  ['www A 10.0.0.256', 'A: expected an IPv4 address, not `10.0.0.256`'],
  ['www MX mail', 'MX preference: expected a number up to 65535, not `mail`'],
  ['www CNAM web', 'did you mean `CNAME`?'],
  ['  www A 10.0.0.2', 'it must start in the first column'],
  ['# a comment', 'a comment starts with `;`'],
  ['www A 10.0.0.2 # web', '`#` is one word too many'],
  ['ns CNAME www', 'has a CNAME, so it can have no other record'],
  ['www.example.org. A 10.0.0.2', 'outside the zone example.com.'],
  ['www TXT "open', 'a quoted string is not closed'],
  [`www TXT "${'x'.repeat(256)}"`, 'at most 255 bytes'],
  ['www MX ( 10\nmail', '`(` is never closed'],
  ['a..b A 10.0.0.2', 'it has an empty label'],
  ['www A \\# 3 c00002', 'these bytes are no A record'],
  ['www CAA 0 is-sue ca', 'CAA tag: expected a tag'],
  ['www 1x A 10.0.0.2', 'expected a TTL'],
  ['@ SOA ns admin 2 1d 1h 1w 5m', 'only one SOA'],
  ['$INCLUDE missing.zone', 'missing.zone: no such file'],
])('%s is an error on its line', (line, message) => {
  const load = () => labWith({ 'db.zone': HEAD + line });
  expect(load).toThrow(/^db\.zone:5: /);
  expect(load).toThrow(message);
});

test('an error in an inline zone has its line in the topology', () => {
  const yaml = `hosts:
  ns:
    services:
      dns:
        zones:
          example.com: | # ours
            ; a comment

            @ SOA ns admin 1 1d 1h 1w 5m
            www A web
`;
  expect(() => labOf(yaml)).toThrow(/^topology\.yaml:10: A: expected an IPv4 address/);
  expect(() => labOf(yaml.replaceAll('\n', '\r\n'))).toThrow(/^topology\.yaml:10: /);
});

test('a zone needs its file and an SOA, and is warned of missing glue', () => {
  expect(() => labWith({})).toThrow(/lab\.yaml:1:\d+: db\.zone: no such file/);
  expect(() => labWith({ 'db.zone': 'www A 10.0.0.1' })).toThrow('has no SOA record');
  const { warnings } = labWith({ 'db.zone': `${HEAD}eng NS ns.eng` }).world.plan;
  expect(warnings).toContainEqual(expect.objectContaining({ message: expect.stringContaining('as glue') }));
});

test('without $TTL a record gets an hour, as in NSD, and one warning says that servers differ', async () => {
  const lab = labWith({ 'db.zone': '@ 500 SOA ns admin 1 1d 1h 1w 5m\n  NS ns\nns A 10.0.0.1' });
  const records = await lab.result<{ ttl: number }[]>('ns: show dns records');
  expect(records.map(({ ttl }) => ttl)).toEqual([500, 3600, 3600]);
  expect(lab.world.plan.warnings.filter(({ message }) => message.includes('$TTL'))).toMatchObject([
    { line: 2 },
  ]);
});

test('$INCLUDE has its own origin, and a file that includes itself is refused', async () => {
  const lab = labWith({
    'db.zone': `${HEAD}$INCLUDE lab.zone lab\nafter A 10.0.0.3`,
    'lab.zone': 'pc A 10.0.0.2',
  });
  const records = await lab.result<{ name: string }[]>('ns: show dns records');
  expect(records.slice(3).map(({ name }) => name)).toEqual(['pc.lab.example.com.', 'after.example.com.']);
  expect(() => labWith({ 'db.zone': `${HEAD}$INCLUDE db.zone` })).toThrow(
    'Check that no file includes itself',
  );
});

test.each([
  ['example.com', 'syntax.example.com.zone'],
  ['example.com', 'types.example.com.zone'],
  ['example.net', 'records.example.net.zone'],
])('a damaged zone for %s is read, or refused with its place', (origin, file) => {
  const clean = readFileSync(packagePath('test/fixtures/dns', file), 'utf8');
  const marks = fc.constantFrom(
    ...'\n\t ()";.@*$\\'.split(''),
    '\\#',
    '\\999',
    '..',
    '-1',
    '9'.repeat(70),
    '$ORIGIN ',
  );
  const edit = fc.tuple(
    fc.nat(clean.length),
    fc.nat(8),
    fc.oneof(marks, fc.string({ unit: 'grapheme', maxLength: 2 })),
  );
  const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
    const text = edits.reduce(
      (each, [at, cut, piece]) => each.slice(0, at) + piece + each.slice(at + cut),
      clean,
    );
    const topology = { hosts: { ns: { services: { dns: { zones: { [origin]: text } } } } } };
    for (const error of errorsOf(JSON.stringify(topology))) expect(error).toMatch(/^t\.yaml:1:\d+: /);
  });
  fc.assert(property, seeded(30, 3000));
});

test('$GENERATE makes a range of records', async () => {
  const lab = labWith({ 'db.zone': `${HEAD}$GENERATE 1-3 h$ A 10.0.0.\${100}` });
  const [found] = await lab.run('ns: dig @127.0.0.1 h3.example.com');
  expect(found.text()).toContain('10.0.0.103');
});
