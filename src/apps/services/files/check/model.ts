// What files should do, with no disks, servers or caches. It shares no logic with the real thing.
import { HostError } from '../../../../host/index.ts';
import type { FileApi, Listed, Mode, Stat } from '../client/interface.ts';

interface ModelFile {
  bytes: Uint8Array;
}

export type ModelNode = ModelFile | 'directory';

interface Opened {
  readonly file: ModelFile;
  readonly mode: Mode;
  position: number;
}

function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/'));
}

/** The tree under one directory, by whole paths. */
export class FileModel implements FileApi {
  readonly nodes = new Map<string, ModelNode>();
  readonly opened = new Map<number, Opened>();
  private lastDescriptor = 0;

  constructor(readonly top: string) {
    this.nodes.set(top, 'directory');
  }

  open(path: string, mode: Mode): number {
    if (!this.find(path) && (mode === 'w' || mode === 'a')) this.nodes.set(path, { bytes: new Uint8Array() });
    const file = this.fileAt(path);
    if (mode === 'w') file.bytes = new Uint8Array();
    this.opened.set(++this.lastDescriptor, { file, mode, position: 0 });
    return this.lastDescriptor;
  }

  read(descriptor: number, length: number): Uint8Array {
    const open = this.opened.get(descriptor)!;
    const bytes = open.file.bytes.slice(open.position, open.position + length);
    open.position += bytes.length;
    return bytes;
  }

  write(descriptor: number, data: Uint8Array): void {
    const open = this.opened.get(descriptor)!;
    const { file, mode } = open;
    if (mode === 'r') throw new HostError('bad-descriptor');
    if (mode === 'a') open.position = file.bytes.length;
    const bytes = new Uint8Array(Math.max(file.bytes.length, open.position + data.length));
    bytes.set(file.bytes);
    bytes.set(data, open.position);
    file.bytes = bytes;
    open.position += data.length;
  }

  seek(descriptor: number, position: number): void {
    this.opened.get(descriptor)!.position = position;
  }

  close(descriptor: number): void {
    this.opened.delete(descriptor);
  }

  /** How long a directory is depends on its format, so the model says 0. */
  stat(path: string): Stat {
    const node = this.nodeAt(path);
    return node === 'directory' ? { type: node, size: 0 } : { type: 'file', size: node.bytes.length };
  }

  list(path: string): Listed[] {
    if (this.nodeAt(path) !== 'directory') throw new HostError('not-directory');
    return [...this.nodes.keys()]
      .filter((each) => parentOf(each) === path)
      .map((each) => ({ name: each.slice(path.length + 1), type: this.stat(each).type }));
  }

  mkdir(path: string): void {
    this.add(path, 'directory');
  }

  link(existing: string, path: string): void {
    this.add(path, this.fileAt(existing));
  }

  unlink(path: string): void {
    if (this.nodeAt(path) === 'directory' && this.list(path).length > 0) throw new HostError('not-empty');
    this.nodes.delete(path);
  }

  private add(path: string, node: ModelNode): void {
    if (this.find(path)) throw new HostError('exists');
    this.nodes.set(path, node);
  }

  /** Undefined if only the last name is missing. */
  private find(path: string): ModelNode | undefined {
    if (path !== this.top && this.nodeAt(parentOf(path)) !== 'directory')
      throw new HostError('not-directory');
    return this.nodes.get(path);
  }

  private nodeAt(path: string): ModelNode {
    const node = this.find(path);
    if (!node) throw new HostError('no-entry');
    return node;
  }

  private fileAt(path: string): ModelFile {
    const node = this.nodeAt(path);
    if (node === 'directory') throw new HostError('is-directory');
    return node;
  }
}
