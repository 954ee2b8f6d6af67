// DNS messages (RFC 1035 §4), with EDNS (RFC 6891) and extended errors (RFC 8914).
import type dnsPacket from 'dns-packet';
import { type Decoded, decoded, malformed, read16 } from '../bytes.ts';
import { compress, DNS_HEADER } from './compress.ts';
import { DataReader, need, Truncation } from './data/cursors.ts';
import { type DomainName, isWithin } from './name.ts';
import { codecs } from './packet.ts';
import { type DnsRecord, readRecord, toPacketRecord } from './record.ts';
import { fromPacketType, toPacketType } from './types.ts';

export const DNS_PORT = 53;
/** What UDP may carry without EDNS. */
export const PLAIN_UDP_SIZE = 512;
/** What today's servers and dig offer with it: it is not fragmented on nearly any path. */
export const EDNS_UDP_SIZE = 1232;
export const MAX_MESSAGE = 65_535;

export const OPCODE_QUERY = 0;
export const OPCODE_NOTIFY = 4;

const FLAG_BITS = {
  aa: codecs.AUTHORITATIVE_ANSWER,
  tc: codecs.TRUNCATED_RESPONSE,
  rd: codecs.RECURSION_DESIRED,
  ra: codecs.RECURSION_AVAILABLE,
};
export type DnsFlag = keyof typeof FLAG_BITS;
const FLAGS = Object.keys(FLAG_BITS) as DnsFlag[];

const RCODES = new Map([
  ...['NOERROR', 'FORMERR', 'SERVFAIL', 'NXDOMAIN', 'NOTIMP', 'REFUSED', 'YXDOMAIN'].entries(),
  [9, 'NOTAUTH'],
  [16, 'BADVERS'],
]);
const RCODE_NUMBERS = new Map([...RCODES].map(([number, name]) => [name, number]));

const OPTION_EXTENDED_ERROR = 15;
/** RFC 8914 §4. */
export const EXTENDED_ERROR = {
  other: 0,
  notReady: 14,
  prohibited: 18,
  notAuthoritative: 20,
} as const;

export interface Question {
  readonly name: DomainName;
  readonly type: string;
  /** Absent for IN. */
  readonly class?: string;
  /** The name as it was sent, if that had capitals: a reply repeats it exactly. */
  readonly spelling?: string;
}

export interface ExtendedError {
  readonly code: number;
  readonly text: string;
}

export interface Edns {
  /** The largest UDP message that the sender takes. */
  readonly size: number;
  readonly version: number;
  readonly error?: ExtendedError;
}

export interface Sections {
  readonly answer: readonly DnsRecord[];
  readonly authority: readonly DnsRecord[];
  /** Without the OPT record. */
  readonly additional: readonly DnsRecord[];
}

export const NO_RECORDS: Sections = { answer: [], authority: [], additional: [] };

export interface DnsMessage extends Sections {
  readonly id: number;
  readonly response: boolean;
  readonly opcode: number;
  readonly flags: readonly DnsFlag[];
  readonly rcode: string;
  readonly questions: readonly Question[];
  readonly edns?: Edns;
}

export function rcodeNumber(rcode: string): number {
  return RCODE_NUMBERS.get(rcode) ?? Number(rcode.replace('RCODE', ''));
}

function toOptRecord({ size, version, error }: Edns, rcode: number): dnsPacket.Answer {
  const options = [];
  if (error) {
    const data = Buffer.concat([Buffer.of(error.code >> 8, error.code), Buffer.from(error.text)]);
    options.push({ code: OPTION_EXTENDED_ERROR, data });
  }
  const fields = { udpPayloadSize: size, ednsVersion: version, extendedRcode: rcode >> 4, options };
  return { name: '.', type: 'OPT', ...fields } as dnsPacket.Answer;
}

function fromOptRecord(opt: dnsPacket.OptAnswer): Edns {
  const data = opt.options.find(({ code }) => (code as number) === OPTION_EXTENDED_ERROR)?.data;
  const error = data && { code: data.readUInt16BE(0), text: data.toString('utf8', 2) };
  return { size: opt.udpPayloadSize, version: opt.ednsVersion, error };
}

function toPacketQuestion(question: Question): dnsPacket.Question {
  const name = question.spelling ?? question.name;
  return {
    name,
    type: toPacketType(question.type),
    class: question.class,
  } as dnsPacket.Question;
}

function fromPacketQuestion({ name, type, class: kind }: dnsPacket.Question): Question {
  return {
    name: name.toLowerCase(),
    type: fromPacketType(type),
    class: kind === 'IN' ? undefined : kind,
    spelling: /[A-Z]/.test(name) ? name : undefined,
  };
}

export function encodeDns(message: DnsMessage): Uint8Array {
  const rcode = rcodeNumber(message.rcode);
  const additionals = message.additional.map(toPacketRecord);
  if (message.edns) additionals.push(toOptRecord(message.edns, rcode));
  const plain = codecs.encode({
    id: message.id,
    type: message.response ? 'response' : 'query',
    flags: message.flags.reduce(
      (bits, flag) => bits | FLAG_BITS[flag],
      (message.opcode << 11) | (rcode & 15),
    ),
    questions: message.questions.map(toPacketQuestion),
    answers: message.answer.map(toPacketRecord),
    authorities: message.authority.map(toPacketRecord),
    additionals,
  });
  return compress(plain);
}

/**
 * Encodes a reply in at most `limit` bytes. Addresses that were only a courtesy go first (RFC 2181 §9); if
 * that is not enough, or they are glue from inside a referral's own domain (RFC 9471), the reply says only
 * that it was truncated.
 */
export function encodeWithin(message: DnsMessage, limit: number): Uint8Array {
  const bytes = encodeDns(message);
  if (bytes.length <= limit) return bytes;
  const referral = message.answer.length === 0 ? message.authority.at(0) : undefined;
  const glue = message.additional.filter(({ name }) => referral && isWithin(name, referral.name));
  if (glue.length < message.additional.length) return encodeWithin({ ...message, additional: glue }, limit);
  const edns = message.edns && { ...message.edns, error: undefined };
  return encodeDns({ ...message, ...NO_RECORDS, edns, flags: [...message.flags, 'tc'] });
}

/** All that the header says, and no more: enough to answer a message whose body cannot be read. */
export function decodeDnsHeader(bytes: Uint8Array): DnsMessage | undefined {
  if (bytes.length < DNS_HEADER) return undefined;
  const bits = read16(bytes, 2);
  return {
    id: read16(bytes, 0),
    response: bits >= 0x8000,
    opcode: (bits >> 11) & 15,
    flags: FLAGS.filter((flag) => bits & FLAG_BITS[flag]),
    rcode: rcodeName(bits & 15),
    questions: [],
    ...NO_RECORDS,
  };
}

function rcodeName(rcode: number): string {
  return RCODES.get(rcode) ?? `RCODE${rcode}`;
}

/** Throws for bytes that are not what the header counts. */
function readBody(bytes: Buffer, header: DnsMessage): DnsMessage {
  const body = new DataReader(bytes, DNS_HEADER);
  const opts: dnsPacket.OptAnswer[] = [];
  const questions: Question[] = [];
  for (let left = read16(bytes, 4); left > 0; left--) {
    questions.push(fromPacketQuestion(body.decode(codecs.question)));
  }
  const [answer, authority, additional] = [6, 8, 10].map((countAt) => {
    const records: DnsRecord[] = [];
    for (let left = read16(bytes, countAt); left > 0; left--) {
      const start = bytes.length - body.left;
      const record = readRecord(body);
      if (record.type !== 'OPT') records.push(record);
      else opts.push(codecs.answer.decode(bytes, start) as dnsPacket.OptAnswer);
    }
    return records;
  });
  need(opts.length <= 1); // RFC 6891 §6.1.1.
  const opt = opts.at(0);
  const rcode = opt ? rcodeName((opt.extendedRcode << 4) | rcodeNumber(header.rcode)) : header.rcode;
  return { ...header, rcode, questions, answer, authority, additional, edns: opt && fromOptRecord(opt) };
}

export function decodeDns(bytes: Uint8Array): Decoded<DnsMessage, 'truncated' | 'bad-contents'> {
  const header = decodeDnsHeader(bytes);
  if (!header) return malformed('truncated');
  try {
    return decoded(readBody(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), header));
  } catch (error) {
    return malformed(error instanceof Truncation ? 'truncated' : 'bad-contents');
  }
}
