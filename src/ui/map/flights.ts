import { type Nanos, SECOND } from '../../sim/time.ts';
import type { Work } from '../../sim/work.ts';
import type { Point } from '../../text/grid.ts';
import { destinationMac, isGroupFrame } from '../../wire/ethernet.ts';
import { type Captured, summaryOf } from '../record/packets.ts';
import type { Rows } from '../record/ring.ts';
import type { Scene, Wire } from './scene.ts';

const MOST_LOOKED_AT = 300;
/** Only so many bytes are decoded for one drawing, since a key may be waiting. */
const MOST_DECODED = 3000;

/** A frame on its way. */
export interface Flight extends Point {
  /** It has its `summary` only if there was time to decode it. */
  readonly frame: Captured;
  readonly sign: string;
}

/** `share` of the way along a wire, from one of its ends, and clear of the labels there. */
function along(wire: Wire, forwards: boolean, share: number): Point & { sign: string } {
  const [from, to] = forwards ? wire.ends : wire.ends.toReversed();
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const clear = (width = 1): number => Math.min(0.45, (width / 2 + 2) / Math.abs(dx), 0.7 / Math.abs(dy));
  const [start, end] = [clear(from.box?.width), 1 - clear(to.box?.width)];
  const way = start + share * (end - start);
  const bend = wire.bent ? 1 - Math.abs(2 * way - 1) : 0;
  return {
    x: Math.round(from.x + dx * way + bend * (wire.x - from.x - dx / 2)),
    y: Math.round(from.y + dy * way + bend * (wire.y - from.y - dy / 2)),
    sign: Math.abs(dx) > 2 * Math.abs(dy) ? (dx > 0 ? '▶' : '◀') : dy > 0 ? '▼' : '▲',
  };
}

/** On a LAN it goes to the switch, and on to each member that it is for. */
function placesOf({ port, bytes }: Captured, { wires }: Scene, share: number): (Point & { sign: string })[] {
  const { segment, node } = port!;
  const link = wires.get(segment.name);
  if (link) return [along(link, link.nodes[0] === node, share)];
  const isFor = (mac: number): boolean => isGroupFrame(bytes) || mac === destinationMac(bytes);
  const inbound = share < 0.5;
  const members = inbound ? [port!] : segment.ports.filter((each) => each !== port && isFor(each.mac));
  return members.flatMap((member) => {
    const cable = wires.get(`${segment.name}:${member.node}`);
    return cable ? along(cable, inbound, (2 * share) % 1) : [];
  });
}

/** How long a frame that was sent takes to cross its segment, if it does not have to queue. */
export function flightTime({ port, bytes }: Captured): Nanos {
  const { delay, bandwidth } = port!.segment.medium;
  return delay + (bytes.length * 8 * SECOND) / bandwidth;
}

/** The frames on the wires, latest first. Each is shown for at least `linger`, as most are too quick for the eye. */
export function flightsOf(frames: Rows<Captured>, scene: Scene, now: Nanos, linger: Nanos): Flight[] {
  const flights: Flight[] = [];
  let allowance = MOST_DECODED;
  for (let index = frames.end - 1; index >= Math.max(frames.first, frames.end - MOST_LOOKED_AT); index--) {
    const frame = frames.at(index);
    if (!frame.port?.carrier) continue;
    const share = (now - frame.time) / Math.max(linger, flightTime(frame));
    if (share >= 1) continue;
    if (!frame.summary && allowance > 0) {
      summaryOf(frame);
      allowance -= frame.bytes.length;
    }
    for (const place of placesOf(frame, scene, share))
      flights.push({ x: place.x, y: place.y, sign: place.sign, frame });
  }
  return flights;
}

export function* decoding(flights: readonly Flight[]): Work {
  for (const { frame } of flights) {
    summaryOf(frame);
    yield;
  }
}
