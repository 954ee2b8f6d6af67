import { Fifo } from '../../sim/fifo.ts';

/** Only a limit: memory is taken as data waits. */
export const RECEIVE_BUFFER = 4 * 1024 * 1024;
export const WINDOW_SCALE = 7;
export const MAX_WINDOW_FIELD = 0xffff;

interface Piece {
  readonly start: number;
  readonly bytes: Uint8Array;
}

/**
 * The receiving half of a connection: reassembly and the window. Positions count from the peer's SYN, which
 * is 0, and never wrap.
 */
export class Receiver {
  /** The peer's initial sequence number: IRS. */
  initial = 0;
  /** RCV.NXT. */
  next = 1;
  /** The end of the window that has been offered. */
  edge = 1 + MAX_WINDOW_FIELD;
  scale = 0;
  /** How many bytes are in order, and wait for the application. */
  unread = 0;
  private readonly ready = new Fifo<Uint8Array>();
  /** What came ahead of a gap, by position. */
  private readonly early: Piece[] = [];
  private finAt: number | undefined = undefined;

  /** Whether the FIN has come, and all before it. */
  get finished(): boolean {
    return this.finAt !== undefined && this.next > this.finAt;
  }

  positionOf(sequence: number): number {
    return this.next + ((sequence - this.initial - this.next) | 0);
  }

  /** RFC 9293 §3.10.7.4. A segment at the very edge passes, so that its ACK counts when the window is shut. */
  accepts(start: number, length: number): boolean {
    return start <= this.edge && start + Math.max(length, 1) > this.next;
  }

  /** Takes what fits the window. Returns whether it was just what was expected, so that its ACK may wait. */
  add(start: number, payload: Uint8Array, fin: boolean): boolean {
    const end = start + payload.length;
    const expected = start === this.next && end <= this.edge && this.early.length === 0;
    const bytes = end > this.edge ? payload.subarray(0, this.edge - start) : payload;
    if (fin && end <= this.edge) this.finAt = end;
    if (start > this.next) this.keep(start, bytes);
    else this.advance(start, bytes);
    if (!expected) this.closeGaps();
    if (this.next === this.finAt) this.edge = Math.max(this.edge, ++this.next);
    return expected && !fin;
  }

  read(): Uint8Array | undefined {
    const bytes = this.ready.shift();
    if (bytes) this.unread -= bytes.length;
    return bytes;
  }

  /** The window field for a segment. The edge moves by whole segments or not at all (RFC 9293 §3.8.6.2.2). */
  advertise(mss: number): number {
    if (this.room - this.window >= mss) this.edge = this.next + this.room;
    return this.window >>> this.scale;
  }

  /** Whether reading has freed so much that the peer should hear of it unasked. */
  owesUpdate(mss: number): boolean {
    return (
      this.room >= 2 * Math.max(this.window, mss) && this.window < MAX_WINDOW_FIELD / 2 && !this.finished
    );
  }

  clear(): void {
    this.ready.clear();
    this.early.length = 0;
    this.unread = 0;
  }

  private get window(): number {
    return this.edge - this.next;
  }

  private get room(): number {
    return Math.min(RECEIVE_BUFFER - this.unread, MAX_WINDOW_FIELD << this.scale);
  }

  private advance(start: number, bytes: Uint8Array): void {
    const fresh = start === this.next ? bytes : bytes.subarray(this.next - start);
    if (fresh.length === 0) return;
    this.ready.push(fresh);
    this.unread += fresh.length;
    this.next += fresh.length;
  }

  private keep(start: number, bytes: Uint8Array): void {
    const place = this.early.findLastIndex((piece) => piece.start <= start) + 1;
    const before = place > 0 ? this.early[place - 1] : undefined;
    const known = before && before.start + before.bytes.length >= start + bytes.length;
    if (!known && bytes.length > 0) this.early.splice(place, 0, { start, bytes });
  }

  private closeGaps(): void {
    const { early } = this;
    let used = 0;
    for (; used < early.length && early[used].start <= this.next; used++) {
      this.advance(early[used].start, early[used].bytes);
    }
    if (used > 0) early.splice(0, used);
  }
}
