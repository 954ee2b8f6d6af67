const PAGE_BYTES = 16_384;
const EMPTY_PAGE = Buffer.alloc(PAGE_BYTES);

function isEmptyAt(memory: Buffer, start: number): boolean {
  return EMPTY_PAGE.equals(memory.subarray(start, start + PAGE_BYTES));
}

/** The longest run of empty pages before `end`. */
function longestGap(memory: Buffer, end: number): { from: number; to: number } {
  let longest = { from: 0, to: 0 };
  let from = 0;
  for (let at = 0; at < end; at += PAGE_BYTES) {
    if (isEmptyAt(memory, at)) continue;
    if (at - from > longest.to - longest.from) longest = { from, to: at };
    from = at + PAGE_BYTES;
  }
  return longest;
}

/**
 * A copy of an engine's memory: its static data, and its heap. The 5 MiB of stack that lie between them are left
 * out, since a page takes real memory only once it is written.
 */
export class Snapshot {
  private readonly data: Buffer;
  private readonly heap: Buffer;
  private readonly heapStart: number;

  constructor(memory: Buffer) {
    let end = memory.length;
    while (isEmptyAt(memory, end - PAGE_BYTES)) end -= PAGE_BYTES;
    const stack = longestGap(memory, end);
    // The last variables may be zero, and must be made so again.
    this.data = Buffer.from(memory.subarray(0, stack.from + 4 * PAGE_BYTES));
    this.heap = Buffer.from(memory.subarray(stack.to, end));
    this.heapStart = stack.to;
  }

  restore(memory: Buffer): void {
    this.data.copy(memory);
    this.heap.copy(memory, this.heapStart);
  }
}
