import { Fifo } from '../../sim/fifo.ts';
import { type Piece, Reassembly } from './reassembly.ts';

const MAX_WINDOW_FIELD = 0xffff;
/** RFC 7323 §2.3. */
export const MAX_WINDOW_SCALE = 14;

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
  edge: number;
  scale = 0;
  /** How many bytes are in order, and wait for the application. */
  unread = 0;
  private readonly ready = new Fifo<Uint8Array>();
  /** Whether it tells of what came twice (RFC 2883). */
  reportsDuplicates = false;
  private early: Reassembly | undefined = undefined;
  /** The edges of what last came twice, until an ACK has told of it. */
  private duplicate: [start: number, end: number] | undefined = undefined;
  private finAt: number | undefined = undefined;

  constructor(private readonly capacity: number) {
    this.edge = 1 + this.firstWindow;
  }

  /** A SYN's window is never scaled. */
  get firstWindow(): number {
    return Math.min(this.capacity, MAX_WINDOW_FIELD);
  }

  /** The least scale at which a window can offer the whole buffer. */
  get wantedScale(): number {
    return Math.min(32 - Math.clz32(this.capacity >>> 16), MAX_WINDOW_SCALE);
  }

  get hasBlocks(): boolean {
    return this.early !== undefined || this.duplicate !== undefined;
  }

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
    const expected = start === this.next && end <= this.edge && this.early === undefined;
    const bytes = end > this.edge ? payload.subarray(0, this.edge - start) : payload;
    if (fin && end <= this.edge) this.finAt = end;
    if (start < this.next) this.noteDuplicate(start, this.next);
    if (start > this.next) this.keep(start, bytes, fin && end <= this.edge);
    else this.advance(start, bytes);
    if (!expected) this.closeGaps();
    if (this.next === this.finAt) this.edge = Math.max(this.edge, ++this.next);
    return expected && !fin;
  }

  /** For a segment of which some or all had arrived before. */
  noteDuplicate(start: number, end: number): void {
    if (this.reportsDuplicates && start < end) this.duplicate = [start, end];
  }

  /** The edges of the SACK blocks for an ACK, as sequence numbers. A duplicate comes first, and only once. */
  takeBlocks(most: number): number[] {
    const edges: number[] = this.duplicate ?? [];
    this.duplicate = undefined;
    for (const { start, end } of this.early?.recent ?? [])
      if (edges.length < 2 * most) edges.push(start, end);
    return edges.map((position) => (this.initial + position) >>> 0);
  }

  read(): Uint8Array | undefined {
    const bytes = this.ready.shift();
    if (bytes) this.unread -= bytes.length;
    return bytes;
  }

  /** The window field for a segment. The edge moves by whole segments or not at all (RFC 9293 §3.8.6.2.2). */
  advertise(mss: number): number {
    if (this.room - this.window >= Math.min(mss, this.capacity / 2)) this.edge = this.next + this.room;
    return this.window >>> this.scale;
  }

  /** Whether reading has freed so much that the peer should hear of it unasked. */
  owesUpdate(mss: number): boolean {
    const worthwhile = Math.min(2 * Math.max(this.window, mss), this.capacity);
    return (
      this.room >= worthwhile &&
      this.room >= 2 * this.window &&
      this.window < MAX_WINDOW_FIELD / 2 &&
      !this.finished
    );
  }

  clear(): void {
    this.ready.clear();
    this.early = undefined;
    this.unread = 0;
  }

  private get window(): number {
    return this.edge - this.next;
  }

  private get room(): number {
    return Math.min(this.capacity - this.unread, MAX_WINDOW_FIELD << this.scale);
  }

  private advance(start: number, bytes: Uint8Array): void {
    const fresh = start === this.next ? bytes : bytes.subarray(this.next - start);
    if (fresh.length === 0) return;
    this.ready.push(fresh);
    this.unread += fresh.length;
    this.next += fresh.length;
  }

  private keep(start: number, bytes: Uint8Array, fin: boolean): void {
    const end = start + bytes.length + (fin ? 1 : 0);
    if (end > start && !(this.early ??= new Reassembly()).add(start, end, bytes))
      this.noteDuplicate(start, end);
  }

  private closeGaps(): void {
    const { early } = this;
    if (!early) return;
    for (let run = early.takeAt(this.next); run; run = early.takeAt(this.next)) {
      for (let piece: Piece | undefined = run.first; piece && piece.start <= this.next; piece = piece.next) {
        this.advance(piece.start, piece.bytes);
      }
    }
    if (early.isEmpty) this.early = undefined;
  }
}
