const EMPTY: Uint8Array = new Uint8Array(0);
const LF = 10;
const CR = 13;

/** Bytes that have arrived and are not yet read. Adding and searching take time in step with what is new. */
export class Inbox {
  private bytes = EMPTY;
  private start = 0;
  private end = 0;
  /** How many of the unread bytes are known not to hold the end that is looked for. */
  private searched = 0;

  get length(): number {
    return this.end - this.start;
  }

  add(chunk: Uint8Array): void {
    const { length } = this;
    if (length === 0) return this.adopt(chunk, chunk.length);
    if (this.end + chunk.length > this.bytes.length) {
      const larger = new Uint8Array(2 * (length + chunk.length));
      larger.set(this.bytes.subarray(this.start, this.end));
      this.adopt(larger, length);
    }
    this.bytes.set(chunk, this.end);
    this.end += chunk.length;
  }

  /** The length of the first line with its line feed, or 0 if no line is whole yet. */
  lineLength(): number {
    if (this.length === 0) return 0;
    // Not the spare room after the end, which is as long as the line so far.
    const filled = this.end < this.bytes.length ? this.bytes.subarray(0, this.end) : this.bytes;
    const found = filled.indexOf(LF, this.start + this.searched);
    if (found >= 0) return found + 1 - this.start;
    this.searched = this.length;
    return 0;
  }

  /** The length of the lines up to and with the first that is blank, or 0 if none is yet. */
  paragraphLength(): number {
    const { bytes, start, end } = this;
    for (let at = start + this.searched; at < end; at++) {
      if (bytes[at] !== LF) continue;
      const lineEnd = at > start && bytes[at - 1] === CR ? at - 1 : at;
      if (lineEnd === start || bytes[lineEnd - 1] === LF) return at + 1 - start;
    }
    this.searched = this.length;
    return 0;
  }

  /** A view of the next bytes, which are never written again. */
  take(count: number): Uint8Array {
    const { bytes, start } = this;
    this.searched = 0;
    // An idle connection must not keep its last frame, and with it a whole slab.
    if (count === this.length) this.adopt(EMPTY, 0);
    else this.start += count;
    return count === bytes.length ? bytes : bytes.subarray(start, start + count);
  }

  private adopt(bytes: Uint8Array, length: number): void {
    this.bytes = bytes;
    this.start = 0;
    this.end = length;
  }
}
