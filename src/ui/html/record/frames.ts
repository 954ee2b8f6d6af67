import type { Plan } from '../../../feature/plan.ts';
import type { MessageNote } from '../../../host/events.ts';
import { counted } from '../../../text/words.ts';
import { printableLine } from '../../../text/printable.ts';
import { summariseFrame } from '../../../wire/dissect/describe.ts';
import { destinationMac, isGroupFrame } from '../../../wire/ethernet.ts';
import { flightTime } from '../../map/flights.ts';
import { factsOf } from '../../record/filters.ts';
import { type Captured, layersOf } from '../../record/packets.ts';
import { type Arrow, arrowOf, hostsTalk, oncePerPacket } from '../../record/sequence.ts';
import type { Gap, Hop, Instant, Packet, Replay } from '../data.ts';
import { FieldLines } from './fields.ts';
import { MessageNames } from './messages.ts';

const MOST_FRAMES = 20_000;
/** A long frame counts once for each this many bytes. */
const FRAME_BYTES = 250;
/** A broadcast on a large LAN would need a lane for each member. */
const MOST_RECEIVERS = 16;

interface Kept {
  readonly frame: Captured;
  readonly hop: Hop | undefined;
}

/** The frames between the ends of two steps. */
interface Stretch {
  readonly turn: number;
  readonly kept: Kept[];
  weight: number;
  gap?: Gap;
}

function weightOf({ bytes }: Captured): number {
  return Math.ceil(bytes.length / FRAME_BYTES);
}

function narrowed(arrow: Arrow): Arrow {
  const { to, label } = arrow;
  if (to.length <= MOST_RECEIVERS) return arrow;
  return { ...arrow, to: to.slice(0, MOST_RECEIVERS), label: `${label} (to ${to.length} nodes)` };
}

/** Taken as the frame is sent, since a `set` may change the link afterwards. */
function hopOf(frame: Captured): Hop | undefined {
  const { port, bytes } = frame;
  if (!port) return undefined;
  const segment = port.segment.name;
  const lasts = Math.max(1, Math.round(flightTime(frame)));
  if (isGroupFrame(bytes)) return { segment, lasts, everyone: true };
  const mac = destinationMac(bytes);
  const others = port.segment.ports.filter((each) => each !== port);
  return {
    segment,
    lasts,
    to: (others.find((each) => each.mac === mac) ?? others.find((each) => each.alsoTakes(mac)))?.node,
  };
}

/**
 * The frames for a page. When there are too many, the busiest steps lose their last ones, so that one long transfer
 * does not cost the rest of a lecture its packets.
 */
export class FrameKeeper {
  private readonly stretches: Stretch[] = [];
  private readonly messages = new MessageNames();
  /** The most that one stretch may hold. */
  private quota = MOST_FRAMES;
  private weight = 0;

  add(frame: Captured, turn: number): void {
    if (this.stretches.at(-1)?.turn !== turn) this.stretches.push({ turn, kept: [], weight: 0 });
    const stretch = this.stretches.at(-1)!;
    if (stretch.gap || stretch.weight + weightOf(frame) > this.quota) return leaveOut(stretch, frame);
    stretch.kept.push({ frame, hop: hopOf(frame) });
    stretch.weight += weightOf(frame);
    this.weight += weightOf(frame);
    while (this.weight > MOST_FRAMES) this.lowerQuota();
  }

  /** A program is about to send this. */
  addMessage(note: MessageNote, turn: number): void {
    const latest = this.stretches.at(-1);
    if (latest?.turn !== turn || !latest.gap) this.messages.add(note);
  }

  get leftOut(): string[] {
    const count = this.stretches.reduce((sum, { gap }) => sum + (gap?.frames ?? 0), 0);
    const kept = this.stretches.reduce((sum, { kept }) => sum + kept.length, 0);
    const rule = 'Each step keeps its first frames, and the slider is hatched where the rest were.';
    return count === 0
      ? []
      : [`The page has ${kept} of the run's ${counted(kept + count, 'frame')}. ${rule}`];
  }

  toData(plan: Plan): Pick<Replay, 'packets' | 'fields' | 'gaps' | 'arrows'> {
    const [facts, isTalk, fields] = [factsOf(plan), hostsTalk(plan), new FieldLines()];
    const [isFirst, arrows] = [oncePerPacket(() => true), [] as Arrow[]];
    const packetOf = ({ frame: captured, hop }: Kept, turn: number): Packet => {
      // Dissecting is most of a page's cost, so it is done once for all that is said of a frame.
      const layers = layersOf(captured);
      const frame = { ...captured, dissect: () => layers, summary: summariseFrame(layers) };
      if (isFirst(frame)) arrows.push(narrowed(arrowOf(frame)));
      const { time, id, place, drop, bytes } = captured;
      const { source, destination, protocol, info } = frame.summary;
      const carried = this.messages.in(bytes, layers);
      return {
        time,
        turn,
        id,
        place,
        hop,
        drop: drop && { reason: drop.reason.name, text: printableLine(drop.reason.describe(drop.data)) },
        source,
        destination,
        protocol,
        info: carried?.info ?? info,
        message: carried?.message,
        ports: facts.ports(frame),
        addresses: facts.addresses(frame),
        protocols: facts.protocols(frame),
        isTalk: isTalk(frame),
        fields: fields.of(layers),
        bytes: Buffer.from(bytes).toString('base64'),
      };
    };
    return {
      packets: this.stretches.flatMap(({ kept, turn }) => kept.map((each) => packetOf(each, turn))),
      fields: fields.all,
      gaps: this.stretches.flatMap(({ gap }) => gap ?? []),
      arrows,
    };
  }

  private lowerQuota(): void {
    this.quota = Math.floor(0.95 * this.quota);
    for (const stretch of this.stretches) {
      while (stretch.weight > this.quota) {
        const { frame } = stretch.kept.pop()!;
        stretch.weight -= weightOf(frame);
        this.weight -= weightOf(frame);
        leaveOut(stretch, frame);
      }
    }
  }
}

function leaveOut(stretch: Stretch, { time }: Captured): void {
  const at: Instant = { time, turn: stretch.turn };
  const { from, to, frames } = stretch.gap ?? { from: at, to: at, frames: 0 };
  stretch.gap = { from: time < from.time ? at : from, to: time > to.time ? at : to, frames: frames + 1 };
}
