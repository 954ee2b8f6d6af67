// The flat file service. All that it knows is on its disks before it answers, so a restart loses nothing.
import { type Host, serveRpc } from '../../../../host/index.ts';
import { byteCount, fileError } from '../errors.ts';
import { Disks } from '../unix/disks.ts';
import type { Contents } from '../unix/contents.ts';
import type { Inode } from '../unix/layout.ts';
import type { Geometry } from '../unix/space.ts';
import { FileGroup, type FlatFile } from './group.ts';
import { type Attributes, type FlatFileService, groupOf, TRANSFER, type Ufid } from './protocol.ts';

interface FileServerSettings {
  readonly port: number;
  readonly groups: readonly string[];
  readonly disk: Geometry;
}

function attributesOf({ size, version, modified }: Inode): Attributes {
  return { size, version, modified };
}

function checkTransfer(length: number): number {
  if (byteCount('length', length) <= TRANSFER) return length;
  throw fileError('bad-argument', `a transfer of over ${TRANSFER} bytes`);
}

export function fileServer(host: Host, settings: FileServerSettings): object {
  const disks = new Disks(host, 'files/group/');
  const groups = new Map<string, FileGroup>();
  for (const name of settings.groups) {
    const old = disks.get(name);
    const group = new FileGroup(old ?? disks.format(name, settings.disk), host.random);
    if (!old) void disks.change(() => group.createRoot());
    groups.set(name, group);
  }

  function groupNamed(name: string): FileGroup {
    const group = groups.get(name);
    if (!group) throw fileError('no-group', `${name} on ${host.name}`);
    return group;
  }

  function open(file: Ufid): { inode: Inode; contents: Contents } {
    const group = groupNamed(groupOf(file));
    const inode = group.find(String(file));
    if (!inode) throw fileError('stale', file);
    return { inode, contents: group.disk.contents };
  }

  /** False if the file no longer exists. */
  function apply(action: 'renew' | 'delete', file: Ufid): boolean {
    const group = groupNamed(groupOf(file));
    const inode = group.find(String(file));
    if (inode) group[action](inode);
    return inode !== undefined;
  }

  function read(file: Ufid, position: number, length: number): Uint8Array {
    const { inode, contents } = open(file);
    return contents.read(inode, byteCount('position', position), checkTransfer(length));
  }

  function write(file: Ufid, position: number, data: Uint8Array): Attributes {
    if (!(data instanceof Uint8Array)) throw fileError('bad-argument', 'data that is no Uint8Array');
    checkTransfer(data.length);
    const { inode, contents } = open(file);
    contents.write(inode, byteCount('position', position), data);
    return attributesOf(inode);
  }

  function truncate(file: Ufid, length: number): Attributes {
    const { inode, contents } = open(file);
    contents.truncate(inode, byteCount('length', length));
    return attributesOf(inode);
  }

  function renew(files: Ufid[]): Ufid[] {
    if (!Array.isArray(files)) throw fileError('bad-argument', 'files that are no list');
    return files.filter((file) => !apply('renew', file));
  }

  function collect(name: string, round: number): void {
    const count = groupNamed(name).collect(round);
    if (count > 0) host.log(`collected ${count} of the files of ${name}, whose lifetimes nobody renewed`);
  }

  serveRpc<FlatFileService>(
    host,
    { port: settings.port },
    {
      create: (group) => disks.change(() => groupNamed(group).create()),
      read: (file, position, length) => disks.look(() => read(file, position, length)),
      write: (file, position, data) => disks.change(() => write(file, position, data)),
      truncate: (file, length) => disks.change(() => truncate(file, length)),
      getAttributes: (file) => disks.look(() => attributesOf(open(file).inode)),
      delete: (file) => disks.change(() => void apply('delete', file)),
      renew: (files) => disks.change(() => renew(files)),
      round: (group) => disks.look(() => groupNamed(group).round),
      collect: (group, round) => disks.change(() => collect(group, round)),
    },
  );

  return {
    ...disks.methods(),
    files: (): FlatFile[] =>
      [...groups.values()].flatMap(({ disk }) => new FileGroup(disk.scratchCopy(), host.random).list()),
  };
}
