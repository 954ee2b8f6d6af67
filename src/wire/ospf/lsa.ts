// Link state advertisements (RFC 2328 §12, §A.4). An LSA is an immutable value without its age, so that the
// thousand routers that hold one can share one object, which is checked and parsed once.
import { type Ipv4, formatAddress } from '../address.ts';
import { allocate, type Decoded, decoded, malformed, read16, read32, write16, write32 } from '../bytes.ts';
import { fletcher, fletcherHolds } from './fletcher.ts';
import { type KnownBody, LS_TYPE, LS_TYPE_V3, type LsaBody } from './lsa-body.ts';

export const LSA_HEADER = 20;
const FIELD = {
  age: 0,
  /** OSPFv2 has its options in the first of these two bytes. */
  type: 2,
  id: 4,
  router: 8,
  sequence: 12,
  checksum: 16,
  length: 18,
} as const;

/** What all instances of one LSA have in common (§12.1). */
export interface LsaName {
  readonly type: number;
  readonly id: Ipv4;
  /** The advertising router. */
  readonly router: Ipv4;
}

export interface LsaHeader extends LsaName {
  /** Its name, as a key for maps. */
  readonly key: string;
  /** Those of an OSPFv3 LSA are in its body: its Options, or the PrefixOptions of its one prefix. */
  readonly options: number;
  /** Signed, so that a later one is greater. */
  readonly sequence: number;
  readonly checksum: number;
  readonly length: number;
}

export interface Lsa extends LsaHeader {
  /** All of it, with an age of 0. */
  readonly bytes: Buffer;
  readonly body: LsaBody;
}

/** An LSA or its header, as a packet carries it. */
export interface Aged<Content extends LsaHeader = Lsa> {
  readonly lsa: Content;
  /** In seconds. */
  readonly age: number;
}

/** What a router has to say, before it is given a sequence number. */
export interface LsaDraft {
  readonly type: number;
  readonly id: Ipv4;
  readonly options: number;
  readonly body: KnownBody;
}

export type LsaFault = 'truncated' | 'bad-length' | 'bad-checksum';

export function keyOf({ type, id, router }: LsaName): string {
  return [type, id, router].join(' ');
}

const MAX_INTERNED = 100_000;

function hashOfHeader(bytes: Uint8Array, at: number): number {
  let hash = read16(bytes, at + FIELD.type);
  for (let offset = FIELD.id; offset < LSA_HEADER; offset += 4) {
    hash = Math.imul(hash ^ (hash >>> 15) ^ read32(bytes, at + offset), 0x9e3779b1);
  }
  return hash >> 2;
}

export function lsaAge(bytes: Uint8Array, at: number): number {
  return read16(bytes, at + FIELD.age);
}

export function lsaLength(bytes: Uint8Array, at: number): number {
  return read16(bytes, at + FIELD.length);
}

export function writeLsa(bytes: Uint8Array, at: number, { lsa, age }: Aged): void {
  bytes.set(lsa.bytes, at);
  write16(bytes, at + FIELD.age, age);
}

/** What a version of OSPF has of its own in an LSA. */
interface LsaFormat {
  /** The bits of the header's second word that are the type. */
  readonly typeMask: number;
  /** Undefined when the bytes are too few for the type. */
  decodeBody(name: LsaName, bytes: Uint8Array): LsaBody | undefined;
  encodeBody(draft: LsaDraft): Uint8Array;
  optionsIn?(body: LsaBody, bytes: Uint8Array): number;
}

export class LsaCodec {
  /** The LSAs that were seen lately, by a hash of their headers. Forgetting them costs only time. */
  private readonly interned = new Map<number, Lsa>();

  constructor(private readonly format: LsaFormat) {}

  /** The caller has checked that a whole header is there. */
  decodeHeader(bytes: Uint8Array, at: number): Aged<LsaHeader> {
    return { lsa: this.recall(bytes, at, LSA_HEADER) ?? this.parseHeader(bytes, at), age: lsaAge(bytes, at) };
  }

  decode(packet: Uint8Array, at = 0): Decoded<Lsa, LsaFault> {
    const { interned, format } = this;
    const length = lsaLength(packet, at);
    if (at + Math.max(length, LSA_HEADER) > packet.length) return malformed('truncated');
    if (length < LSA_HEADER) return malformed('bad-length');
    const known = this.recall(packet, at, length);
    if (known) return decoded(known);
    const bytes = Buffer.alloc(length, packet.subarray(at, at + length));
    write16(bytes, FIELD.age, 0);
    if (!fletcherHolds(bytes)) return malformed('bad-checksum');
    const header = this.parseHeader(bytes, 0);
    const content = bytes.subarray(LSA_HEADER);
    const body = format.decodeBody(header, content);
    if (!body) return malformed('bad-length');
    const lsa = Object.assign(header, {
      bytes,
      body,
      options: format.optionsIn?.(body, content) ?? header.options,
    });
    if (interned.size === MAX_INTERNED) interned.clear();
    interned.set(hashOfHeader(bytes, 0), lsa);
    return decoded(lsa);
  }

  writeHeader(bytes: Uint8Array, at: number, lsa: Omit<LsaHeader, 'key'>, age: number): void {
    write16(bytes, at + FIELD.age, age);
    write16(bytes, at + FIELD.type, this.typeWord(lsa));
    write32(bytes, at + FIELD.id, lsa.id);
    write32(bytes, at + FIELD.router, lsa.router);
    write32(bytes, at + FIELD.sequence, lsa.sequence);
    write16(bytes, at + FIELD.checksum, lsa.checksum);
    write16(bytes, at + FIELD.length, lsa.length);
  }

  encode(draft: LsaDraft, router: Ipv4, sequence: number): Lsa {
    const { type, id, options } = draft;
    const content = this.format.encodeBody(draft);
    const length = LSA_HEADER + content.length;
    const bytes = allocate(length);
    this.writeHeader(bytes, 0, { type, id, router, options, sequence, checksum: 0, length }, 0);
    bytes.set(content, LSA_HEADER);
    write16(bytes, FIELD.checksum, fletcher(bytes, FIELD.checksum));
    const lsa = this.decode(bytes);
    if (!lsa.ok) throw new RangeError(`an LSA cannot be ${length} bytes long`);
    return lsa.value;
  }

  /** Whether the draft would be encoded as this LSA, but for its sequence number. */
  says({ bytes }: Lsa, draft: LsaDraft): boolean {
    if (read16(bytes, FIELD.type) !== this.typeWord(draft)) return false;
    const content = this.format.encodeBody(draft);
    return (
      content.length === bytes.length - LSA_HEADER &&
      content.every((byte, at) => byte === bytes[LSA_HEADER + at])
    );
  }

  private typeWord({ type, options }: Pick<LsaHeader, 'type' | 'options'>): number {
    return ((options << 8) & 0xffff & ~this.format.typeMask) | type;
  }

  /** The interned LSA that starts with the `length` bytes at `at`, but for the age. */
  private recall(bytes: Uint8Array, at: number, length: number): Lsa | undefined {
    const known = this.interned.get(hashOfHeader(bytes, at));
    if (!known) return undefined;
    const own = known.bytes;
    for (let offset = FIELD.type; offset < length; offset++) {
      if (own[offset] !== bytes[at + offset]) return undefined;
    }
    return known;
  }

  private parseHeader(bytes: Uint8Array, at: number): LsaHeader {
    const word = read16(bytes, at + FIELD.type);
    const type = word & this.format.typeMask;
    const id = read32(bytes, at + FIELD.id);
    const router = read32(bytes, at + FIELD.router);
    return {
      key: keyOf({ type, id, router }),
      type,
      id,
      router,
      options: (word - type) >> 8,
      sequence: read32(bytes, at + FIELD.sequence) | 0,
      checksum: read16(bytes, at + FIELD.checksum),
      length: lsaLength(bytes, at),
    };
  }
}

/** Whether two instances of an LSA say the same (§13.2). */
export function sameContent(a: Lsa, b: Lsa): boolean {
  if (a === b) return true;
  return a.options === b.options && a.bytes.compare(b.bytes, LSA_HEADER, b.length, LSA_HEADER) === 0;
}

/** OSPFv3's inter-area-prefix- and inter-area-router-LSAs go by OSPFv2's names. */
const TYPE_NAMES = new Map<number, string>([
  [LS_TYPE.router, 'router'],
  [LS_TYPE.network, 'network'],
  [LS_TYPE.summary, 'summary'],
  [LS_TYPE.asbrSummary, 'asbr-summary'],
  [LS_TYPE.external, 'external'],
  [LS_TYPE.nssa, 'nssa'],
  [LS_TYPE_V3.router, 'router'],
  [LS_TYPE_V3.network, 'network'],
  [LS_TYPE_V3.summary, 'summary'],
  [LS_TYPE_V3.asbrSummary, 'asbr-summary'],
  [LS_TYPE_V3.external, 'external'],
  [LS_TYPE_V3.nssa, 'nssa'],
  [LS_TYPE_V3.link, 'link'],
  [LS_TYPE_V3.prefixes, 'intra-prefix'],
]);

export function formatLsaType(type: number): string {
  return TYPE_NAMES.get(type) ?? `type ${type}`;
}

export function formatLsaName({ type, id, router }: LsaName): string {
  return `${formatLsaType(type)} LSA ${formatAddress(id)} of ${formatAddress(router)}`;
}

export function formatSequence(sequence: number): string {
  return `0x${(sequence >>> 0).toString(16).padStart(8, '0')}`;
}
