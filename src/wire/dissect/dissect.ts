import { counted } from '../../text/words.ts';
import { dissectEthernet } from './ethernet.ts';
import type { Dissection, Field, Inner } from './layer.ts';
import { DISSECTORS } from './registry.ts';

export interface Layer {
  readonly protocol: string;
  /** One line. It may hold text from the packet, so it goes through `printableLine` before it is shown. */
  readonly summary: string;
  /** Its own bytes in the frame, without what it carries: from `start` up to, but not including, `end`. */
  readonly start: number;
  readonly end: number;
  readonly fields: readonly Field[];
  readonly fault?: string;
  /** It belongs to the packet that an ICMP error quotes. */
  readonly quoted?: true;
}

/** The protocol of bytes that no dissector knows. */
export const DATA = 'Data';

/** The layers of an Ethernet frame, outermost first. Any bytes at all give at least one. */
export function dissect(frame: Uint8Array): Layer[] {
  const layers: Layer[] = [];
  const add = (found: Dissection, bytes: Uint8Array, quoted: boolean): Inner | undefined => {
    const { protocol, summary, fields, fault, length = bytes.length } = found;
    const start = bytes.byteOffset - frame.byteOffset;
    const end = start + Math.min(length, bytes.length);
    layers.push({ protocol, summary, start, end, fields, fault, quoted: quoted || undefined });
    return found.inner;
  };
  let next = add(dissectEthernet(frame), frame, false);
  while (next && next.bytes.length > 0) {
    const current: Inner = next;
    const found = recognise(current);
    next = add(found, current.bytes, current.carrier.quoted) ?? restOfStream(current, found);
  }
  return layers;
}

function recognise({ bytes, carrier, keys }: Inner): Dissection {
  for (const key of keys) {
    const found = DISSECTORS[key]?.(bytes, carrier);
    if (found) return found;
  }
  return { protocol: DATA, summary: counted(bytes.length, 'byte'), fields: [] };
}

/** A TCP segment may hold several messages. */
function restOfStream(segment: Inner, { length }: Dissection): Inner | undefined {
  if (segment.carrier.transport !== 'tcp' || !length) return undefined;
  return { ...segment, bytes: segment.bytes.subarray(length) };
}
