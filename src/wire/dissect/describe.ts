// Layers as people read them. All text that leaves here is safe to print.
import { printableLine } from '../../text/printable.ts';
import { formatCell } from '../../text/table.ts';
import { DATA, type Layer } from './dissect.ts';
import type { Field } from './layer.ts';

const CUT = 'cut short by the capture';

/** A frame's row in a packet list. */
export interface FrameSummary {
  readonly source: string;
  readonly destination: string;
  readonly protocol: string;
  readonly info: string;
}

/** From the innermost layer that has it, so that a tunnel shows the ends of what it carries. */
function valueOf(layers: readonly Layer[], ...names: string[]): string | undefined {
  for (const layer of layers.toReversed()) {
    const found = layer.fields.find((field) => names.includes(field.name ?? ''));
    if (found) return String(found.value);
  }
  return undefined;
}

export function summariseFrame(layers: readonly Layer[]): FrameSummary {
  const own = layers.filter((layer) => !layer.quoted && layer.protocol !== DATA);
  const { protocol } = own[own.length - 1];
  const messages = own.filter((layer) => layer.protocol === protocol).map((layer) => layer.summary);
  const faults = layers.filter((layer) => layer.fault).map((layer) => `[${layer.protocol}: ${layer.fault}]`);
  if (layers.at(-1)!.cut) faults.push(`(${CUT})`);
  return {
    source:
      valueOf(own, 'ip.src', 'ipv6.src') ?? valueOf(own, 'eth.src') ?? valueOf(own, 'sll.src.eth') ?? '-',
    destination: valueOf(own, 'ip.dst', 'ipv6.dst') ?? valueOf(own, 'eth.dst') ?? '-',
    protocol,
    info: printableLine([messages.filter(Boolean).join('; '), ...faults].join(' ').trim()),
  };
}

/** `UDP: 49152 > 53, 29 bytes` */
export function describeLayer({ protocol, summary, fault, quoted, cut }: Layer): string {
  const said = [summary, fault && `[${fault}]`, cut && `(${CUT})`].filter(Boolean).join(' ');
  return printableLine(`${protocol}${quoted ? ' (quoted)' : ''}: ${said}`);
}

/** `Time to live: 64`, indented by its depth in the tree. */
export function describeField({ label, value, display }: Field, depth: number): string {
  const shown = display ?? (typeof value === 'number' ? String(value) : value);
  return '  '.repeat(depth) + printableLine(shown === undefined ? label : `${label}: ${formatCell(shown)}`);
}

/** The whole tree, a line for each layer and field. */
export function mapLines<Line>(
  layers: readonly Layer[],
  ofLayer: (layer: Layer) => Line,
  ofField: (field: Field, depth: number) => Line,
): Line[] {
  const lines: Line[] = [];
  const add = (fields: readonly Field[], depth: number): void => {
    for (const field of fields) {
      lines.push(ofField(field, depth));
      if (field.children) add(field.children, depth + 1);
    }
  };
  for (const layer of layers) {
    lines.push(ofLayer(layer));
    add(layer.fields, 1);
  }
  return lines;
}

export function describeLayers(layers: readonly Layer[]): string[] {
  return mapLines(layers, describeLayer, describeField);
}
