import { counted } from '../../text/words.ts';
import { read16, read32 } from '../bytes.ts';
import { ACK, decodeTcp, FIN, PSH, readTcp, RST, SYN, TCP_FIELD, type TcpSegment } from '../tcp.ts';
import { type Carrier, type Dissection, type Field, field, hexField, refused } from './layer.ts';

const FLAGS = [
  { bit: SYN, word: 'SYN', name: 'tcp.flags.syn' },
  { bit: FIN, word: 'FIN', name: 'tcp.flags.fin' },
  { bit: RST, word: 'RST', name: 'tcp.flags.reset' },
  { bit: PSH, word: 'PSH', name: 'tcp.flags.push' },
  { bit: ACK, word: 'ACK', name: 'tcp.flags.ack' },
];

/** All that an ICMP error is sure to quote (RFC 792). */
const QUOTED_BYTES = 8;

function flagWords(flags: number): string {
  return FLAGS.flatMap(({ bit, word }) => (flags & bit ? [word] : [])).join(' ');
}

function headerFields(bytes: Uint8Array, segment: TcpSegment): Field[] {
  const { flags, mss, windowScale, payload } = segment;
  return [
    field('tcp.ack_raw', 'Acknowledgment number', segment.acknowledgment),
    field('tcp.hdr_len', 'Header length', bytes.length - payload.length),
    {
      ...field('tcp.flags', 'Flags', flags, flagWords(flags)),
      children: FLAGS.map(({ bit, word, name }) => field(name, word, (flags & bit) !== 0)),
    },
    field('tcp.window_size_value', 'Window, before scaling', segment.window),
    hexField('tcp.checksum', 'Checksum', read16(bytes, TCP_FIELD.checksum), 4),
    ...(mss === undefined ? [] : [field('tcp.options.mss_val', 'Maximum segment size', mss)]),
    ...(windowScale === undefined ? [] : [field('tcp.options.wscale.shift', 'Window scale', windowScale)]),
  ];
}

export function dissectTcp(bytes: Uint8Array, carrier: Carrier): Dissection {
  if (bytes.length < QUOTED_BYTES) return refused('TCP', 'truncated');
  const from = read16(bytes, TCP_FIELD.sourcePort);
  const to = read16(bytes, TCP_FIELD.destinationPort);
  const sequence = read32(bytes, TCP_FIELD.sequence);
  const fields = [
    field('tcp.srcport', 'Source port', from),
    field('tcp.dstport', 'Destination port', to),
    field('tcp.seq_raw', 'Sequence number', sequence),
  ];
  const verdict = decodeTcp(bytes, carrier.source, carrier.destination);
  const fault = verdict.ok || carrier.partial ? undefined : verdict.reason.replace('-', ' ');
  const result = verdict.ok ? verdict : readTcp(bytes);
  if (!result.ok) return { protocol: 'TCP', summary: `${from} > ${to}, seq ${sequence}`, fields, fault };
  const { flags, acknowledgment, window, payload } = result.value;
  const numbers = `seq ${sequence}${flags & ACK ? `, ack ${acknowledgment}` : ''}, win ${window}`;
  return {
    protocol: 'TCP',
    summary: `${from} > ${to} [${flagWords(flags)}] ${numbers}, ${counted(payload.length, 'byte')}`,
    fields: [...fields, ...headerFields(bytes, result.value)],
    fault,
    length: bytes.length - payload.length,
    inner: {
      bytes: payload,
      carrier: { ...carrier, transport: 'tcp' },
      keys: carrier.partial ? [] : [`tcp ${Math.min(from, to)}`, `tcp ${Math.max(from, to)}`, 'tcp'],
    },
  };
}
