import { allocate, NO_BYTES } from '../../wire/bytes.ts';

/** The bytes that are written but not yet acknowledged. While there are none, it holds no memory. */
export class SendBuffer {
  length = 0;
  private bytes = NO_BYTES;
  private start = 0;

  append(data: Uint8Array): void {
    const needed = this.length + data.length;
    if (this.start + needed > this.bytes.length) {
      const room = needed + this.length;
      const kept = this.view(0, this.length);
      if (room > this.bytes.length) this.bytes = allocate(room + this.length);
      this.bytes.set(kept);
      this.start = 0;
    }
    this.bytes.set(data, this.start + this.length);
    this.length = needed;
  }

  view(offset: number, length: number): Uint8Array {
    return length === 0 ? NO_BYTES : this.bytes.subarray(this.start + offset, this.start + offset + length);
  }

  /** Forgets the oldest bytes. */
  discard(count: number): void {
    this.start += count;
    this.length -= count;
    if (this.length > 0) return;
    this.bytes = NO_BYTES;
    this.start = 0;
  }
}
