import { counted } from '../../text/words.ts';
import { UNSPECIFIED } from '../address.ts';
import { type CapturedFrame, LINKTYPE } from '../pcap/format.ts';
import { CORE_DISSECTORS } from './core.ts';
import type { Dissection, Dissectors, Field, Inner } from './layer.ts';
import { unknownLink } from './links.ts';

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
  /** The capture ends in it, though the packet went on. That is no fault of the packet's. */
  readonly cut?: true;
}

/** The protocol of bytes that no dissector knows. */
export const DATA = 'Data';

/** How a frame was captured. */
type Capturing = Pick<CapturedFrame, 'linkType' | 'length'>;

/** The layers of a frame, outermost first; by default, of a whole Ethernet frame. Any bytes at all give at least one. */
export type Dissect = (frame: Uint8Array, capturing?: Capturing) => Layer[];

/** Knows the core's protocols and those of `features`. Where several claim a key, the last is tried first. */
export function dissectWith(features: readonly { readonly dissectors?: Dissectors }[]): Dissect {
  const tables = [CORE_DISSECTORS, ...features.flatMap(({ dissectors }) => dissectors ?? [])].reverse();
  return (bytes, { linkType, length } = { linkType: LINKTYPE.ethernet, length: bytes.length }) => {
    const key = `link ${linkType}` as const;
    const uncaptured = Math.max(0, length - bytes.length);
    const carrier = {
      source: UNSPECIFIED,
      destination: UNSPECIFIED,
      partial: false,
      uncaptured,
      quoted: false,
    };
    const known = tables.some((table) => key in table);
    return layersOf(
      { bytes, carrier, keys: [key] },
      known ? tables : [{ [key]: () => unknownLink(linkType) }],
    );
  };
}

function layersOf(frame: Inner, tables: readonly Dissectors[]): Layer[] {
  const layers: Layer[] = [];
  let next: Inner | undefined = frame;
  while (next) {
    const current: Inner = next;
    const { bytes, carrier } = current;
    const found = recognise(current, tables);
    const { protocol, summary, fields, fault, length = bytes.length, inner } = found;
    const start = bytes.byteOffset - frame.bytes.byteOffset;
    const end = start + Math.min(length, bytes.length);
    next = inner ?? restOfStream(current, found);
    const cut = end === frame.bytes.length && (inner ?? current).carrier.uncaptured > 0;
    // A message that lacks its end cannot be judged.
    const isExcused = cut && !inner && (carrier.partial || fault === 'truncated');
    layers.push({
      protocol,
      summary,
      start,
      end,
      fields,
      fault: isExcused ? undefined : fault,
      quoted: carrier.quoted || undefined,
      cut: cut || undefined,
    });
    if (next?.bytes.length === 0) break;
  }
  return layers;
}

function recognise({ bytes, carrier, keys }: Inner, tables: readonly Dissectors[]): Dissection {
  for (const key of keys) {
    for (const table of tables) {
      const found = table[key]?.(bytes, carrier);
      if (found) return found;
    }
  }
  return { protocol: DATA, summary: counted(bytes.length, 'byte'), fields: [] };
}

/** A TCP segment may hold several messages. */
function restOfStream(segment: Inner, { length }: Dissection): Inner | undefined {
  if (segment.carrier.transport !== 'tcp' || !length) return undefined;
  return { ...segment, bytes: segment.bytes.subarray(length) };
}
