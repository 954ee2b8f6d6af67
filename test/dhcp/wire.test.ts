import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeDhcp, DHCP_TYPES, type DhcpMessage, encodeDhcp } from '../../src/wire/dhcp.ts';
import { seeded } from '../support/seeds.ts';

const word = fc.integer({ min: 0, max: 2 ** 32 - 1 });
const bytes = fc.uint8Array({ maxLength: 300, size: 'max' });
const options = {
  type: fc.constantFrom(...DHCP_TYPES),
  serverId: word,
  leaseTime: word,
  nameServers: fc.array(word),
  hostName: fc.string(),
  clientId: bytes,
  relayInfo: bytes,
};
const message = fc.record({
  ...Object.fromEntries(['xid', 'ciaddr', 'yiaddr', 'siaddr', 'giaddr'].map((key) => [key, word])),
  op: fc.constantFrom(1, 2),
  hops: fc.nat(255),
  secs: fc.nat(0xffff),
  broadcast: fc.boolean(),
  chaddr: fc.integer({ min: 0, max: 2 ** 48 - 1 }),
  options: fc.record(options, { requiredKeys: [] }),
  otherOptions: bytes.map((value) => new Map([[77, value]])),
}) as unknown as fc.Arbitrary<DhcpMessage>;

test('a message survives the wire, with long and unknown options', () => {
  fc.assert(
    fc.property(message, (sent) => {
      expect(decodeDhcp(encodeDhcp(sent))).toEqual({ ok: true, value: sent });
    }),
    seeded(60),
  );
});

test('damaged bytes never throw, and what is read from them can be relayed', () => {
  fc.assert(
    fc.property(message, fc.nat(), fc.nat(255), (sent, at, byte) => {
      const damaged = encodeDhcp(sent);
      damaged[236 + (at % 64)] = byte;
      const result = decodeDhcp(damaged.subarray(0, byte % 4 ? undefined : at % damaged.length));
      if (result.ok) expect(decodeDhcp(encodeDhcp(result.value))).toEqual(result);
    }),
    seeded(100),
  );
});

test('options that spill into the file field are read', () => {
  const [sent] = fc.sample(message, { seed: 1, numRuns: 1 });
  const overloaded = encodeDhcp({ ...sent, options: {}, otherOptions: new Map([[52, Uint8Array.of(1)]]) });
  overloaded.set([53, 1, 5, 255], 108);
  expect(decodeDhcp(overloaded)).toMatchObject({
    value: { options: { type: 'ACK' }, bootFields: undefined },
  });
});
