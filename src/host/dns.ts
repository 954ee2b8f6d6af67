// `hoplab/dns`: the DNS codec, for programs. The sandbox has the same functions, and runs them outside.
import * as wire from '../wire/dns/message.ts';

export type { DnsMessage, Question } from '../wire/dns/message.ts';
export type { DnsRecord } from '../wire/dns/record.ts';

const EMPTY_QUERY: wire.DnsMessage = {
  id: 0,
  response: false,
  opcode: wire.OPCODE_QUERY,
  flags: [],
  rcode: 'NOERROR',
  questions: [],
  ...wire.NO_RECORDS,
};

/** Names are in lower case and end in a dot. A record's `data` is as dig prints it. */
export function encodeDns(message: Partial<wire.DnsMessage>): Uint8Array {
  return wire.encodeDns({ ...EMPTY_QUERY, ...message });
}

/** Undefined for bytes that are no DNS message. */
export function decodeDns(bytes: Uint8Array): wire.DnsMessage | undefined {
  const message = wire.decodeDns(bytes);
  return message.ok ? message.value : undefined;
}
