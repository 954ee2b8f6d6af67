// The three ways to look at one packet.
import { FAINT, PLAIN, type Style } from '../../text/grid.ts';
import { abbreviate, widthOf } from '../../text/width.ts';
import { formatAddress, formatPrefix, UNSPECIFIED } from '../../wire/address.ts';
import { describeLayers } from '../../wire/dissect/describe.ts';
import {
  type Captured,
  layersOf,
  type PacketLog,
  PORT_FIELDS,
  summaryOf,
  valuesOf,
  type Waypoint,
} from '../record/packets.ts';
import { column, hanging, type Span } from '../widgets/pane.ts';
import { BAD, BOLD, formatTime, GOOD, NOTICE } from '../widgets/theme.ts';

const MOST_HOPS = 300;
const MOST_ANSWERS = 3;
const LONGEST_PLACE = 16;
export const SELECTED_HOP = '▸';

export function decodedLines(frame: Captured): Span[][] {
  return describeLayers(layersOf(frame)).map((line) => [[line, line.startsWith(' ') ? PLAIN : BOLD]]);
}

export function hexLines({ bytes }: Captured, width: number): Span[][] {
  const perLine = width >= 72 ? 16 : 8;
  return Array.from({ length: Math.ceil(bytes.length / perLine) }, (_, row) => {
    const part = Buffer.from(bytes.subarray(row * perLine, (row + 1) * perLine));
    return [
      [`${(row * perLine).toString(16).padStart(4, '0')}  `, FAINT],
      [column(part.toString('hex').replace(/../g, '$& '), perLine * 3)],
      [part.toString('latin1').replace(/[^ -~]/g, '·'), FAINT],
    ];
  });
}

function endsOf(frame: Captured): string {
  const { source, destination } = summaryOf(frame);
  const ports = valuesOf(frame, PORT_FIELDS);
  return [source, destination]
    .map((address, end) =>
      ports[end] ? `${address.includes(':') ? `[${address}]` : address}:${ports[end]}` : address,
    )
    .join(' > ');
}

function describeWaypoint({ route }: Waypoint): [string, Style] {
  if (!route) return ['✓ delivered', GOOD];
  const via = route.via === UNSPECIFIED ? '' : ` via ${formatAddress(route.via)}`;
  return [`routed by ${formatPrefix(route.prefix)} (${route.protocol})${via}`, FAINT];
}

/** Hop by hop, with each route that matched and each change of address, to its delivery or its drop. */
export function journeyLines(packets: PacketLog, selected: Captured, width: number): Span[][] {
  const sightings = packets.journeyOf(selected.id).slice(0, MOST_HOPS);
  const placeWidth = Math.min(LONGEST_PLACE, Math.max(...sightings.map(({ place }) => widthOf(place))));
  const timeWidth = formatTime(sightings.at(-1)!.time).length;
  let previous: Captured | undefined;
  const describeFrame = (frame: Captured): [string, Style] => {
    const { port, drop } = frame;
    if (drop) return [`✕ dropped: ${drop.reason.describe(drop.data)}`, BAD];
    const sent = `sent on ${port!.segment.name}`;
    const before = previous;
    previous = frame;
    if (!before) return [`${sent}: ${endsOf(frame)}`, PLAIN];
    // A later fragment has no ports, but has not been translated.
    const comparable = summaryOf(before).protocol === summaryOf(frame).protocol;
    return comparable && endsOf(before) !== endsOf(frame)
      ? [`${sent}, translated: ${endsOf(frame)}`, NOTICE]
      : [sent, PLAIN];
  };
  const hops = sightings.flatMap((sighting) => {
    const [text, style] = 'route' in sighting ? describeWaypoint(sighting) : describeFrame(sighting);
    const lead: Span[] = [
      [sighting === selected ? SELECTED_HOP : ' ', BOLD],
      [`${formatTime(sighting.time).padStart(timeWidth)} `, FAINT],
      [column(abbreviate(sighting.place, placeWidth), placeWidth), BOLD],
    ];
    return hanging(lead, [text, style], width);
  });
  const answers = packets.answersTo(selected.id).slice(-MOST_ANSWERS);
  return [
    ...hops,
    ...answers.map((answer): Span[] => {
      const { protocol, info } = summaryOf(answer);
      return [[` it made ${answer.place} send #${answer.id}, ${protocol} ${info}`, FAINT]];
    }),
  ];
}
