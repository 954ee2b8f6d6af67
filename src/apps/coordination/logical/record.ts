// The sends, receipts and local events of every program, as seen from outside.
import { StepError } from '../../../feature/command.ts';
import type { World } from '../../../feature/world.ts';
import { MESSAGE, PROGRAM_EMITTED } from '../../../host/events.ts';
import { LamportClock, unpack, VectorClock } from '../../../host/index.ts';
import type { Nanos } from '../../../sim/time.ts';
import { noSuch } from '../../../text/words.ts';
import type { Times } from './program.ts';

/** The record stops here, until `clear events`. */
export const MAX_EVENTS = 50_000;
const LONGEST_LABEL = 200;

export interface Happening {
  readonly node: string;
  /** Its place among its node's events, from 1. */
  readonly number: number;
  readonly time: Nanos;
  readonly program: string;
  readonly kind: 'send' | 'receive' | 'local';
  /** A message's type, or a local event's name. */
  readonly label: string;
  readonly peer?: string;
  /** For a receipt, unless it was sent before the record began. */
  readonly sending?: Happening;
  /** What the program's own clocks said, if it emitted a `stamp`. */
  claimed?: Partial<Times>;
}

export function nameOf({ node, number }: Happening): string {
  return `${node}.${number}`;
}

export function wordsFor({ kind, label, peer }: Happening): string {
  if (kind === 'local') return label;
  return kind === 'send' ? `send ${label} to ${peer}` : `receive ${label} from ${peer}`;
}

class EventRecord {
  events: Happening[] = [];
  cleared = false;
  private readonly latest = new Map<string, Happening>();
  private readonly sendings = new Map<string, Happening>();

  constructor({ sim, scope }: World) {
    sim.trace.on(scope, MESSAGE, ({ time, place: node, data: { program, sent, peer, type: label, id } }) => {
      if (this.full) return;
      const sending = sent ? undefined : this.sendings.get(id);
      const kind = sent ? 'send' : 'receive';
      const event = this.add({
        node,
        number: this.nextOn(node),
        time,
        program,
        kind,
        label,
        peer: sending?.node ?? peer,
        sending,
      });
      if (sent) this.sendings.set(id, event);
    });
    sim.trace.on(scope, PROGRAM_EMITTED, ({ time, place: node, data: { program, name, packed } }) => {
      if (this.full) return;
      const last = this.latest.get(node);
      if (name === 'stamp' && last?.program === program) last.claimed = { ...(unpack(packed) as Times) };
      if (name !== 'event') return;
      const written = unpack(packed);
      const label = (typeof written === 'string' ? written : packed).slice(0, LONGEST_LABEL);
      this.add({ node, number: this.nextOn(node), time, program, kind: 'local', label });
    });
  }

  get full(): boolean {
    return this.events.length === MAX_EVENTS;
  }

  clear(): void {
    this.events = [];
    this.cleared = true;
    this.latest.clear();
    this.sendings.clear();
  }

  /** By `NODE.NUMBER`, by a local event's name, or by `send:TYPE` or `receive:TYPE`. */
  find(name: string): Happening {
    const alias = ({ kind, label }: Happening): string => (kind === 'local' ? label : `${kind}:${label}`);
    const numbered = this.events.find((event) => nameOf(event) === name);
    const found = numbered ? [numbered] : this.events.filter((event) => alias(event) === name);
    if (found.length === 0)
      throw new StepError(`${noSuch('event', name, new Set(this.events.map(alias)))} (see \`show events\`)`);
    if (found.length > 1)
      throw new StepError(`\`${name}\` could be ${found.slice(0, 3).map(nameOf).join(' or ')}`);
    return found[0];
  }

  /** The Lamport and vector times of these events, had every node kept both clocks since the record began. */
  timesOf(wanted: readonly Happening[]): Map<Happening, Times> {
    const left = new Set(wanted);
    const clocks = new Map<string, [LamportClock, VectorClock]>();
    const receipts = new Map<Happening | undefined, Happening>(
      this.events.map((event) => [event.sending, event]),
    );
    const inFlight = new Map<Happening | undefined, Times>();
    const found = new Map<Happening, Times>();
    for (const event of this.events) {
      if (left.size === 0) break;
      const { node, sending } = event;
      const [lamport, vector] = clocks.get(node) ?? [new LamportClock(node), new VectorClock(node)];
      clocks.set(node, [lamport, vector]);
      const sent = inFlight.get(sending);
      const times = {
        lamport: lamport.receive(sent?.lamport ?? 0),
        vector: sent ? vector.receive(sent.vector) : vector.tick(),
      };
      // A vector is as large as the system, so none is kept past its message's last receipt.
      if (receipts.get(sending) === event) inFlight.delete(sending);
      if (receipts.has(event)) inFlight.set(event, times);
      if (left.delete(event)) found.set(event, times);
    }
    return found;
  }

  private nextOn(node: string): number {
    return (this.latest.get(node)?.number ?? 0) + 1;
  }

  private add(event: Happening): Happening {
    this.events.push(event);
    this.latest.set(event.node, event);
    return event;
  }
}

export function eventRecord(world: World): EventRecord {
  return new EventRecord(world);
}
