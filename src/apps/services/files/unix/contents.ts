import { power, square } from '../../../../sim/math.ts';
import { fileError } from '../errors.ts';
import type { BlockKind } from './cache.ts';
import {
  decodeWords,
  DIRECT_POINTERS,
  encodeWords,
  type Inode,
  LARGEST_WORD,
  WORD,
  wordAt,
} from './layout.ts';
import type { Space } from './space.ts';

/** A pointer of an inode, or of one of its indirect blocks. */
interface Pointer {
  readonly block: number;
  /** The first of the file's blocks that it leads to. */
  readonly first: number;
  /** Sets it to 0. */
  cut(): void;
}

/** The part of a range of bytes that lies in one block. */
interface Piece {
  readonly index: number;
  /** From the start of the block, and of the range. */
  readonly inBlock: number;
  readonly inRange: number;
  readonly length: number;
}

export function* piecesOf(position: number, total: number, blockSize: number): Generator<Piece> {
  for (let inRange = 0; inRange < total;) {
    const inBlock = (position + inRange) % blockSize;
    const length = Math.min(blockSize - inBlock, total - inRange);
    yield { index: Math.floor((position + inRange) / blockSize), inBlock, inRange, length };
    inRange += length;
  }
}

function kindOf({ type }: Inode): BlockKind {
  return type === 'directory' ? 'directory' : 'data';
}

/** The bytes of files, found through their inodes' pointers. A pointer of 0 is a hole, which reads as zeros. */
export class Contents {
  readonly longestFile: number;
  private readonly blockSize: number;
  /** The pointers in an indirect block. */
  private readonly fanOut: number;

  constructor(
    private readonly space: Space,
    private readonly now: () => number,
  ) {
    this.blockSize = space.superblock.blockSize;
    const fanOut = (this.fanOut = this.blockSize / WORD);
    const blocks = DIRECT_POINTERS + fanOut + square(fanOut) + power(fanOut, 3);
    this.longestFile = Math.min(LARGEST_WORD, blocks * this.blockSize);
  }

  /** Shorter than asked if the file ends first. */
  read(inode: Inode, position: number, wanted: number): Uint8Array {
    const bytes = new Uint8Array(Math.max(0, Math.min(wanted, inode.size - position)));
    for (const { index, inBlock, inRange, length } of piecesOf(position, bytes.length, this.blockSize)) {
      const block = this.blockOf(inode, index, false);
      if (block === 0) continue;
      bytes.set(this.space.cache.block(block, kindOf(inode)).subarray(inBlock, inBlock + length), inRange);
    }
    return bytes;
  }

  /** If the disk fills up, what fitted stays written. */
  write(inode: Inode, position: number, bytes: Uint8Array): void {
    this.checkLength(position + bytes.length);
    try {
      for (const { index, inBlock, inRange, length } of piecesOf(position, bytes.length, this.blockSize)) {
        const block = this.blockOf(inode, index, true);
        const piece = bytes.subarray(inRange, inRange + length);
        if (length === this.blockSize) this.space.cache.putBlock(block, piece);
        else this.space.cache.patch(block, kindOf(inode), inBlock, piece);
        inode.size = Math.max(inode.size, position + inRange + length);
      }
    } finally {
      this.changed(inode);
    }
  }

  truncate(inode: Inode, length: number): void {
    this.checkLength(length);
    const kept = Math.ceil(length / this.blockSize);
    const freed: number[] = [];
    this.walk(inode, (pointer) => {
      if (pointer.first < kept) return true;
      pointer.cut();
      freed.push(pointer.block);
      return true;
    });
    for (const block of freed) this.space.freeBlock(block);
    // The rest of the last block must read as zeros if the file grows again.
    const used = length % this.blockSize;
    const last = used > 0 ? this.blockOf(inode, kept - 1, false) : 0;
    if (last) this.space.cache.patch(last, kindOf(inode), used, new Uint8Array(this.blockSize - used));
    inode.size = length;
    this.changed(inode);
  }

  /** Visits each pointer that is set, and then those below it if `visit` says true. The caller saves the inode. */
  walk(inode: Inode, visit: (pointer: Pointer) => boolean): void {
    const { cache } = this.space;
    const descend = (pointer: Pointer, depth: number): void => {
      if (!visit(pointer) || depth === 0) return;
      const span = power(this.fanOut, depth - 1);
      decodeWords(cache.block(pointer.block, 'indirect')).forEach((block, slot) => {
        if (block === 0) return;
        const cut = (): void => cache.patch(pointer.block, 'indirect', slot * WORD, encodeWords([0]));
        descend({ block, first: pointer.first + slot * span, cut }, depth - 1);
      });
    };
    let first = 0;
    inode.pointers.forEach((block, slot) => {
      const depth = Math.max(0, slot - DIRECT_POINTERS + 1);
      if (block) descend({ block, first, cut: () => (inode.pointers[slot] = 0) }, depth);
      first += power(this.fanOut, depth);
    });
  }

  /** Which of the inode's pointers leads to a file's block, and then which in each indirect block. */
  private routeTo(index: number): number[] {
    if (index < DIRECT_POINTERS) return [index];
    let rest = index - DIRECT_POINTERS;
    let depth = 1;
    while (rest >= power(this.fanOut, depth)) rest -= power(this.fanOut, depth++);
    const route = [DIRECT_POINTERS + depth - 1];
    while (depth-- > 0) route.push(Math.floor(rest / power(this.fanOut, depth)) % this.fanOut);
    return route;
  }

  private blockOf(inode: Inode, index: number, allocate: boolean): number {
    const { space } = this;
    const [own, ...slots] = this.routeTo(index);
    if (allocate) inode.pointers[own] ||= space.takeBlock();
    let block = inode.pointers[own];
    for (const slot of slots) {
      if (block === 0) break;
      const indirect = block;
      block = wordAt(space.cache.block(indirect, 'indirect'), slot);
      if (block !== 0 || !allocate) continue;
      block = space.takeBlock();
      space.cache.patch(indirect, 'indirect', slot * WORD, encodeWords([block]));
    }
    return block;
  }

  private checkLength(length: number): void {
    if (length > this.longestFile) throw fileError('too-large', `${length} bytes`);
  }

  private changed(inode: Inode): void {
    inode.version++;
    inode.modified = this.now();
    this.space.save(inode);
  }
}
