// Counts Maelstrom's messages from outside, and keeps the first of them for the diagram.
import type { World } from '../../../feature/world.ts';
import type { Nanos } from '../../../sim/time.ts';
import { PASSED } from '../events.ts';
import { typeOf } from '../network/envelope.ts';
import type { Passage } from '../network/post.ts';
import { isClient, shortened } from '../protocol.ts';

const MESSAGES_KEPT = 10_000;

export interface Traffic {
  sent: number;
  received: number;
}

/** Plain data. */
export interface JournalEntry {
  readonly src: string;
  readonly dest: string;
  readonly type: string;
  /** The start of its JSON. */
  readonly text: string;
  readonly sent: Nanos;
  /** Undefined if it was lost. */
  received?: Nanos;
}

export class Journal {
  /** What a client sent or was sent; and the rest, which is between nodes and services. */
  readonly clients: Traffic = { sent: 0, received: 0 };
  readonly servers: Traffic = { sent: 0, received: 0 };
  readonly entries: JournalEntry[] = [];
  private readonly underWay = new Map<string, JournalEntry>();

  constructor({ sim, scope }: World) {
    sim.trace.on(scope, PASSED, ({ time, data }) => this.note(time, data));
  }

  private note(time: Nanos, { sent, id, message, line }: Passage): void {
    const { src, dest } = message;
    const traffic = isClient(src) || isClient(dest) ? this.clients : this.servers;
    if (!sent) {
      traffic.received++;
      const entry = this.underWay.get(id);
      if (entry) entry.received = time;
      this.underWay.delete(id);
      return;
    }
    traffic.sent++;
    if (this.entries.length === MESSAGES_KEPT) return;
    const entry = { src, dest, type: typeOf(message), text: shortened(line), sent: time };
    this.entries.push(entry);
    this.underWay.set(id, entry);
  }
}
