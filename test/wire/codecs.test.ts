import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeArp, encodeArp } from '../../src/wire/arp.ts';
import { type Decoded, write16 } from '../../src/wire/bytes.ts';
import { checksum } from '../../src/wire/checksum.ts';
import {
  destinationMac,
  etherType,
  formatMac,
  parseMac,
  sourceMac,
  writeEthernet,
} from '../../src/wire/ethernet.ts';
import { decodeIcmp, encodeIcmp } from '../../src/wire/icmp.ts';
import { decodeIgmp, encodeIgmp } from '../../src/wire/igmp.ts';
import * as ip from '../../src/wire/ipv4.ts';
import { decodePim } from '../../src/wire/pim/decode.ts';
import { encodePim } from '../../src/wire/pim/encode.ts';
import { decodeTcp, tcpLength, writeTcp } from '../../src/wire/tcp.ts';
import { decodeUdp, UDP_HEADER, writeUdp } from '../../src/wire/udp.ts';
import { seeded } from '../support/seeds.ts';
import * as samples from './samples.ts';

const { SOURCE, DESTINATION } = samples;

function codec<Message>(
  name: string,
  messages: fc.Arbitrary<Message>,
  encode: (message: Message) => Uint8Array,
  decode: (bytes: Uint8Array) => Decoded<Message>,
) {
  describe(name, () => {
    test('round-trips', () => {
      fc.assert(
        fc.property(messages, (value) => {
          expect(decode(encode(value))).toEqual({ ok: true, value });
        }),
        seeded(100),
      );
    });

    test('gives a value or a reason for mutated bytes, also with their checksum mended', () => {
      const property = fc.property(messages, samples.mutation, (message, mutate) => {
        const damaged = mutate(encode(message));
        expect(decode(damaged).ok).toBeTypeOf('boolean');
        write16(damaged, 2, 0);
        write16(damaged, 2, checksum(damaged));
        expect(decode(damaged).ok).toBeTypeOf('boolean');
      });
      fc.assert(property, seeded(100));
    });
  });
}

function written(length: number, write: (bytes: Uint8Array) => void) {
  const bytes = new Uint8Array(length);
  write(bytes);
  return bytes;
}

codec('ARP', samples.arp, encodeArp, (bytes) => decodeArp(bytes));
codec('ICMP', samples.icmp, encodeIcmp, decodeIcmp);
codec('IGMP', samples.igmp, encodeIgmp, decodeIgmp);
codec('PIM', samples.pim, encodePim, decodePim);
codec(
  'UDP',
  samples.udp,
  (datagram) =>
    written(UDP_HEADER + datagram.payload.length, (bytes) =>
      writeUdp(bytes, 0, SOURCE, DESTINATION, datagram),
    ),
  (bytes) => decodeUdp(bytes, SOURCE, DESTINATION),
);
codec(
  'TCP',
  samples.tcp,
  (segment) => written(tcpLength(segment), (bytes) => writeTcp(bytes, 0, SOURCE, DESTINATION, segment)),
  (bytes) => decodeTcp(bytes, SOURCE, DESTINATION),
);

test('Ethernet round-trips', () => {
  const property = fc.property(samples.arp, ({ senderMac, targetMac, operation }) => {
    const frame = written(14, (bytes) => writeEthernet(bytes, targetMac, senderMac, operation));
    expect([destinationMac(frame), sourceMac(frame), etherType(frame)]).toEqual([
      targetMac,
      senderMac,
      operation,
    ]);
    expect(parseMac(formatMac(senderMac))).toBe(senderMac);
  });
  fc.assert(property, seeded(100));
});

test('IPv4 round-trips, and its checksum holds at the next hop', () => {
  const property = fc.property(samples.ipv4, samples.payload, (header, payload) => {
    const frame = samples.frameOf(payload, header);
    expect(header).toMatchObject({
      source: ip.ipSource(frame),
      destination: ip.ipDestination(frame),
      protocol: ip.ipProtocol(frame),
      ttl: ip.ipTtl(frame),
      identification: ip.ipIdentification(frame),
      dontFragment: ip.ipDontFragment(frame),
    });
    expect(ip.ipPayload(frame)).toEqual(payload);
    expect(ip.ipv4Fault(frame)).toBeUndefined();
    if (header.ttl > 0) ip.decrementTtl(frame);
    expect(ip.ipv4Fault(frame)).toBeUndefined();
  });
  fc.assert(property, seeded(100));
});

test('the checksum is that of the example in RFC 1071 §3', () => {
  expect(checksum(Uint8Array.of(0x00, 0x01, 0xf2, 0x03, 0xf4, 0xf5, 0xf6, 0xf7))).toBe(~0xddf2 & 0xffff);
});

test('the checksum of the largest packet, with all its bits set, loses no carry', () => {
  expect(checksum(new Uint8Array(65_534).fill(0xff))).toBe(0);
});

test.each([1500, 1501, 1502, 1503, 65_549, 200_000])(
  'the checksum of a range within %i bytes is the plain sum',
  (size) => {
    const bytes = Uint8Array.from({ length: size }, (_, index) => (index * index) % 251);
    const start = size - 1001;
    const sum = bytes.slice(start).reduce((total, byte, index) => total + byte * (index % 2 ? 1 : 256), 0);
    expect(checksum(bytes, start)).toBe(0xffff - (sum % 0xffff));
  },
);
