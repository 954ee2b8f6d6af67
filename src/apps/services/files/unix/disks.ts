import type { Host } from '../../../../host/index.ts';
import { fileError } from '../errors.ts';
import type { BlockCache, Device } from './cache.ts';
import { FileSystem } from './file-system.ts';
import { fsck } from './fsck.ts';
import { firstDataBlock } from './layout.ts';
import type { Geometry } from './space.ts';

export interface DiskStatus {
  readonly disk: string;
  readonly blockSize: number;
  readonly usedBlocks: number;
  readonly freeBlocks: number;
  readonly usedInodes: number;
  readonly freeInodes: number;
  readonly reads: BlockCache['reads'];
  readonly hits: number;
  readonly writes: number;
}

export interface DiskProblem {
  readonly disk: string;
  readonly problem: string;
}

/** What both the client module and the file server let commands do with their disks. */
interface DiskMethods {
  disks(): DiskStatus[];
  /** Changes nothing. */
  checkDisks(): DiskProblem[];
  repairDisks(): Promise<DiskProblem[]>;
  clearCache(): void;
}

/** A program's file systems. Each is an image: one file of the host's disk. */
export class Disks {
  private readonly all = new Map<string, FileSystem>();
  private readonly now = (): number => this.host.clock.now();
  private syncing = Promise.resolve();

  constructor(
    private readonly host: Host,
    private readonly prefix: string,
  ) {
    for (const image of host.disk.list(prefix)) {
      const name = image.slice(prefix.length);
      this.all.set(name, new FileSystem(name, this.deviceOf(name), this.now));
    }
  }

  get(name: string): FileSystem | undefined {
    return this.all.get(name);
  }

  format(name: string, geometry: Geometry): FileSystem {
    if (this.all.has(name)) throw fileError('exists', `the disk ${name}`);
    const made = FileSystem.format(name, this.deviceOf(name), this.now, geometry);
    this.all.set(name, made);
    return made;
  }

  /** Makes a change, and gives its result once no crash can undo it. */
  async change<Result>(make: () => Result): Promise<Result> {
    try {
      return make();
    } finally {
      await (this.syncing = this.host.disk.sync());
    }
  }

  /** Looks at once, but tells only when no crash can undo what it saw. */
  async look<Result>(see: () => Result): Promise<Result> {
    try {
      return see();
    } finally {
      await this.syncing;
    }
  }

  methods(): DiskMethods {
    const each = <Item>(list: (disk: FileSystem) => Item | Item[]): Item[] =>
      [...this.all.values()].flatMap(list);
    const mend = (disk: FileSystem): DiskProblem[] =>
      fsck(disk).map((problem) => ({ disk: disk.name, problem }));
    return {
      disks: () => each(statusOf),
      checkDisks: () => each((disk) => mend(disk.scratchCopy())),
      repairDisks: () => this.change(() => each(mend)),
      clearCache: () => this.all.forEach((disk) => disk.clearCache()),
    };
  }

  private deviceOf(name: string): Device {
    const { disk } = this.host;
    const image = this.prefix + name;
    return {
      read: (offset, length) => disk.read(image, offset, length)!,
      write: (offset, bytes) => disk.write(image, bytes, offset),
    };
  }
}

function statusOf({ name, space: { superblock, cache } }: FileSystem): DiskStatus {
  const { blockSize, blocks, inodes, freeBlocks, freeInodes } = superblock;
  const usedBlocks = blocks - firstDataBlock(superblock) - freeBlocks;
  const { reads, hits, writes } = cache;
  const usedInodes = inodes - freeInodes;
  return { disk: name, blockSize, usedBlocks, freeBlocks, usedInodes, freeInodes, reads, hits, writes };
}
