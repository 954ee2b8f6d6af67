// A space-time diagram as text, as Mermaid and as SVG.
import { escapeHtml, escapeMermaid } from '../../../text/markup.ts';
import { printableLine } from '../../../text/printable.ts';
import { type Moment, spaceTime } from '../../../text/space-time.ts';
import { widthOf } from '../../../text/width.ts';

interface Diagram {
  readonly nodes: readonly string[];
  readonly moments: readonly Moment[];
}

/** For each receipt whose sending is shown, the sending's row. */
function sendingRows(moments: readonly Moment[]): (number | undefined)[] {
  const sent = new Map(
    moments.flatMap(({ kind, message }, row) => (kind === 'send' ? [[message, row]] : [])),
  );
  return moments.map(({ kind, message }) => (kind === 'receive' ? sent.get(message) : undefined));
}

/** Mermaid's arrows are level, so a sending is a note, and its arrow is drawn where it is received. */
function toMermaid({ nodes, moments }: Diagram): string {
  const id = (node: string): string => `n${nodes.indexOf(node) + 1}`;
  const words = (text: string): string => text.replace(/[^ (),]+/g, escapeMermaid);
  const rows = sendingRows(moments);
  const lines = moments.map(({ node, label }, index) => {
    const row = rows[index];
    const start = row === undefined ? `Note over ${id(node)}` : `${id(moments[row].node)}->>${id(node)}`;
    return `  ${start}: ${words(label)}`;
  });
  return [
    'sequenceDiagram',
    ...nodes.map((node) => `  participant ${id(node)} as ${words(node)}`),
    ...lines,
  ].join('\n');
}

/** In pixels. */
const LAYOUT = { margin: 110, lane: 110, top: 50, row: 24, character: 7.3 };

function toSvg({ nodes, moments }: Diagram): string {
  const x = (node: string): number => LAYOUT.margin + nodes.indexOf(node) * LAYOUT.lane;
  const y = (row: number): number => LAYOUT.top + row * LAYOUT.row;
  const color = (node: string): string => `hsl(${(210 + nodes.indexOf(node) * 137) % 360},65%,40%)`;
  const text = (left: number, top: number, words: string, more = ''): string =>
    `<text x="${left}" y="${top + 4}"${more}>${escapeHtml(printableLine(words))}</text>`;
  const labels = LAYOUT.margin + (nodes.length - 0.6) * LAYOUT.lane;
  const width = Math.ceil(
    labels + LAYOUT.character * (2 + Math.max(0, ...moments.map(({ label }) => widthOf(label)))),
  );
  const height = y(moments.length);

  const lanes = nodes.flatMap((node) => [
    text(x(node), 20, node, ` text-anchor="middle" font-weight="bold" fill="${color(node)}"`),
    `<path d="M${x(node)} 32V${height}" stroke="#bbb"/>`,
  ]);
  const arrows = sendingRows(moments).flatMap((from, to) => {
    if (from === undefined) return [];
    const { node } = moments[from];
    return `<path d="M${x(node)} ${y(from)}L${x(moments[to].node)} ${y(to)}" stroke="${color(node)}" marker-end="url(#tip)"/>`;
  });
  const events = moments.flatMap(({ node, time, label }, row) => [
    text(LAYOUT.margin - 30, y(row), time, ' text-anchor="end" fill="#777"'),
    `<circle cx="${x(node)}" cy="${y(row)}" r="4" fill="${color(node)}"/>`,
    text(labels, y(row), label),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="monospace" font-size="12">`,
    '<marker id="tip" markerWidth="9" markerHeight="8" refX="13" refY="4" orient="auto"><path d="M0 0L9 4L0 8z"/></marker>',
    '<rect width="100%" height="100%" fill="white"/>',
    ...lanes,
    ...arrows,
    ...events,
    '</svg>',
  ].join('\n');
}

export const DRAWINGS = {
  text: ({ nodes, moments }: Diagram): string =>
    moments.length === 0 ? '(no events)' : String(spaceTime(moments, { nodes })),
  mermaid: toMermaid,
  svg: toSvg,
};
