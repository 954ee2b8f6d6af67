// Spreads out what a messenger does to many peers at once. A port's queue holds about a hundred packets, and a burst
// that overflows it costs a retransmission timeout.
import { ignoreHostError } from '../guest/errors.ts';
import type { Host } from '../guest/host.ts';
import type { Connection } from '../guest/tcp.ts';
import type { Timer } from '../guest/time.ts';

/** Up to this many peers are called, or written to, at one instant. */
export const CROWD = 16;
/** A crowd's connections are opened over this many milliseconds for each. */
const DIAL_SPACING = 1;
/** Milliseconds between the writes to one part of a crowd and the next. */
const WRITE_SPACING = 0.1;

interface Unflushed {
  flush(): void;
}

export class Pacer {
  private dialing = 0;
  private readonly unflushed = new Set<Unflushed>();
  private readonly timer: Timer;

  constructor(private readonly host: Host) {
    this.timer = host.timer(() => this.flushSome());
  }

  /**
   * Undefined if it fails. `place`, from 0 to 1, is where this call comes in a crowd. It must be random, or else all
   * members would call the same one first.
   */
  async dial(peer: string, port: number, timeout: number, place: number): Promise<Connection | undefined> {
    this.dialing++;
    try {
      // Lets the calls that are asked for together see each other.
      await Promise.resolve();
      if (this.dialing > CROWD) await this.host.sleep(place * this.dialing * DIAL_SPACING);
      return await this.host.tcp.connect(peer, port, timeout);
    } catch (error) {
      return ignoreHostError(error);
    } finally {
      this.dialing--;
    }
  }

  /** Flushes the link in its turn. What it is given until then shares the segment. */
  flushSoon(link: Unflushed): void {
    this.unflushed.add(link);
    this.timer.start(WRITE_SPACING);
  }

  private flushSome(): void {
    let left = CROWD;
    for (const link of this.unflushed) {
      if (left-- === 0) return this.timer.restart(WRITE_SPACING);
      this.unflushed.delete(link);
      link.flush();
    }
  }
}
