// A speaker against neighbours that are not hoplab's: old, odd or broken ones.
import { expect, test } from 'vitest';
import { labOf, runOk, show } from '../support/lab.ts';
import { bestPaths } from './networks.ts';
import { KEEPALIVE, message, rawPeer, update } from './raw-peer.ts';

/** AS 100, hold time 90 s, ID 1.1.1.1, and no capabilities. */
const OLD_OPEN = message(1, '04 0064 005a 01010101 00');
const FROM_OLD = '40 01 01 00  40 02 04 02 01 0064  40 03 04 0a000102';

async function start() {
  const lab = labOf({
    routers: {
      r: { bgp: { asn: 70_000, neighbors: { old: { remoteAsn: 100 }, other: { remoteAsn: 200 } } } },
    },
    hosts: { old: {}, other: {} },
    links: [
      { subnet: '10.0.1.0/30', members: { r: '10.0.1.1', old: '10.0.1.2' } },
      { subnet: '10.0.2.0/30', members: { r: '10.0.2.1', other: '10.0.2.2' } },
    ],
  });
  await runOk(lab, ['wait 100ms']);
  return { lab, old: rawPeer(lab, 'old', 0x0a000101), other: rawPeer(lab, 'other', 0x0a000201) };
}

test('passes on an unknown transitive attribute as Partial, drops a non-transitive one, and keeps AS_SETs', async () => {
  const { lab, old, other } = await start();
  const withSet = '40 01 01 00  40 02 0a 02 01 0064 01 02 0001 0002  40 03 04 0a000102';
  old.send(OLD_OPEN, KEEPALIVE, update(`${withSet}  40 05 04 000003e8  c0 63 02 abcd  80 64 01 ee`, '08 14'));
  // With a capability that hoplab has never heard of.
  other.send(message(1, '04 00c8 005a 02020202 0b  02 09 41 04 000000c8 f0 01 00'), KEEPALIVE);
  await runOk(lab, ['wait 1s']);
  expect(show(lab, 'r: show bgp')).toMatchObject([{ asPath: [100, [1, 2]], localPref: 100 }]);
  const attributes =
    '40010100 400214 0202 00011170 00000064 0102 00000001 00000002 4003040a000201 e06302abcd';
  expect(other.heard(2)).toEqual([`0000 0027 ${attributes} 0814`.replaceAll(' ', '')]);
});

test.each([18, 19, 20, 61])('reads messages that arrive in pieces of %i bytes', async (size) => {
  const { lab, old } = await start();
  const updates = ['08 14', '08 15', '08 16'].flatMap((route) => [update(FROM_OLD, route), KEEPALIVE]);
  const stream = Buffer.concat([OLD_OPEN, KEEPALIVE, ...updates]);
  for (let at = 0; at < stream.length; at += size) {
    old.send(stream.subarray(at, at + size));
    await lab.run('wait 5ms');
  }
  expect(Object.keys(bestPaths(lab, 'r'))).toEqual(['20.0.0.0/8', '21.0.0.0/8', '22.0.0.0/8']);
});

test('reads messages that arrive a byte at a time, and answers a ROUTE-REFRESH', async () => {
  const { lab, old } = await start();
  await runOk(lab, ['r: set bgp networks 30.0.0.0/8']);
  for (const byte of [...OLD_OPEN, ...KEEPALIVE, ...update(FROM_OLD, '08 14')]) {
    old.send(Uint8Array.of(byte));
    await lab.run('wait 5ms');
  }
  old.send(message(5, '0001 00 01'));
  await runOk(lab, ['wait 1s']);
  expect(bestPaths(lab, 'r')).toEqual({ '20.0.0.0/8': [100], '30.0.0.0/8': [] });
  const withAsTrans =
    '0000 001b 40010100 400204 0201 5ba0 4003040a000101 c01106 0201 00011170 081e'.replaceAll(' ', '');
  expect(old.heard(2)).toEqual([withAsTrans, withAsTrans]);
});

test.each([
  ['a bad marker', [new Uint8Array(19)], '0101'],
  ['a KEEPALIVE with a body', [message(4, '00')], '01020014'],
  ['an unknown type', [message(9)], '010309'],
  ['version 3', [message(1, '03 0064 005a 01010101 00')], '02010004'],
  ['the wrong AS', [message(1, '04 0065 005a 01010101 00')], '0202'],
  ['an identifier of zero', [message(1, '04 0064 005a 00000000 00')], '0203'],
  ['a hold time of 2 s', [message(1, '04 0064 0002 01010101 00')], '0206'],
  ['a KEEPALIVE before the OPEN', [KEEPALIVE], '0501'],
  ['an UPDATE before the KEEPALIVE', [OLD_OPEN, update(FROM_OLD, '08 14')], '0502'],
  ['a second OPEN', [OLD_OPEN, KEEPALIVE, OLD_OPEN], '0503'],
  ['no NEXT_HOP', [OLD_OPEN, KEEPALIVE, update('40 01 01 00  40 02 00', '08 14')], '030303'],
  ['silence', [message(1, '04 0064 0003 01010101 00'), KEEPALIVE, update(FROM_OLD, '08 14')], '0400'],
])('answers %s with its NOTIFICATION', async (_, messages, notification) => {
  const { lab, old } = await start();
  old.send(...messages);
  await runOk(lab, ['wait 4s']);
  expect(old.heard(3)).toEqual([notification]);
  expect(bestPaths(lab, 'r')).toEqual({});
});
