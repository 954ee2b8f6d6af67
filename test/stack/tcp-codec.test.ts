import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { write16 } from '../../src/wire/bytes.ts';
import { checksum, pseudoHeaderSum } from '../../src/wire/checksum.ts';
import { decodeTcp, tcpLength, type TcpSegment, writeTcp } from '../../src/wire/tcp.ts';
import { seeded } from '../support/seeds.ts';
import { A, B } from './tcp-pair.ts';

const bits = (count: number) => fc.integer({ min: 0, max: 2 ** count - 1 });
const segments = fc.record({
  sourcePort: bits(16),
  destinationPort: bits(16),
  sequence: bits(32),
  acknowledgment: bits(32),
  flags: bits(8),
  window: bits(16),
  mss: fc.option(bits(16), { nil: undefined }),
  windowScale: fc.option(bits(8), { nil: undefined }),
  payload: fc.uint8Array({ maxLength: 400, size: 'max' }),
});

function encode(segment: TcpSegment) {
  const bytes = new Uint8Array(tcpLength(segment));
  writeTcp(bytes, 0, A, B, segment);
  return bytes;
}

function sealed(bytes: Uint8Array) {
  write16(bytes, 16, 0);
  write16(bytes, 16, checksum(bytes, 0, bytes.length, pseudoHeaderSum(A, B, 6, bytes.length)));
  return bytes;
}

describe('the TCP codec', () => {
  it('reads what it wrote', () => {
    const roundTrip = (segment: TcpSegment) => {
      expect(decodeTcp(encode(segment), A, B)).toEqual({ ok: true, value: segment });
    };
    fc.assert(fc.property(segments, roundTrip), seeded());
  });

  it('notices any flipped bit', () => {
    const notices = (segment: TcpSegment, place: number) => {
      const bytes = encode(segment);
      bytes[(place >>> 3) % bytes.length] ^= 1 << (place & 7);
      expect(decodeTcp(bytes, A, B)).toEqual({ ok: false, reason: 'bad-checksum' });
    };
    fc.assert(fc.property(segments, fc.nat(), notices), seeded());
  });

  it('gives a verdict on any bytes with a right checksum', () => {
    const judges = (bytes: Uint8Array) => {
      expect(decodeTcp(sealed(bytes), A, B)).toHaveProperty('ok');
    };
    fc.assert(fc.property(fc.uint8Array({ maxLength: 80, size: 'max' }), judges), seeded());
  });

  it('skips SACK-permitted and timestamps in a SYN, and refuses an option of length 0', () => {
    const header = (options: string) =>
      sealed(
        Buffer.from(`80000050 00000001 00000000 a002faf0 00000000 ${options}`.replaceAll(' ', ''), 'hex'),
      );
    expect(decodeTcp(header('020405b4 0402 080a0000000100000000 01 030307'), A, B)).toMatchObject({
      value: { mss: 1460, windowScale: 7 },
    });
    expect(decodeTcp(header('020405b4 0400 080a0000000100000000 01 030307'), A, B)).toEqual({
      ok: false,
      reason: 'bad-option',
    });
  });
});
