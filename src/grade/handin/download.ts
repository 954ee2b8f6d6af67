// From what is named on the command line to one hand-in for each student.
import { basename, dirname, join, posix, resolve } from 'node:path';
import { groupBy } from '../../sim/group-by.ts';
import { type FileTree, joinedTree, subtree, type TreeFile } from '../../text/file-tree.ts';
import { decodeLeniently } from '../../text/files.ts';
import { InputError } from '../../text/problem.ts';
import { someOf } from '../../text/words.ts';
import { MAX_FILE_BYTES } from '../folders.ts';
import { ARCHIVE, isFolder, loneFile, openInner, openPath, UNREADABLE_ARCHIVE } from './archives.ts';
import { readReceipt, readSiteName, type Site, type SiteName } from './sites.ts';
import { isKnownName, isOfOwnKind, plainName, type Wanted } from './wanted.ts';

export interface Sender {
  /** What reports call it. */
  readonly submission: string;
  /** From the site's name for it; or else the name of its folder or archive. */
  readonly id: string;
  readonly name?: string;
  readonly site?: Site;
  readonly late?: boolean;
}

export interface Handin {
  readonly sender: Sender;
  /** The latest first. Throws an InputError. */
  uploads(): FileTree[];
}

/** A file of a site's download. */
interface Delivered {
  readonly named: SiteName;
  readonly folder: string;
  /** Its path as the student gave it. A receipt has none. */
  readonly path: string | undefined;
  readonly source: TreeFile;
}

const MOST_NAMED = 5;

function isArchive(name: string): boolean {
  return ARCHIVE.test(name) || UNREADABLE_ARCHIVE.test(name);
}

function senderAt(submission: string): Sender {
  return { submission, id: basename(resolve(submission)).replace(ARCHIVE, '') };
}

/** The latest first. Where a site has no uploads, but numbers its files, each file of a name is one. */
function uploadsOf(files: readonly Delivered[]): FileTree[] {
  const latestFirst = files.toSorted((a, b) => (b.named.order ?? 0) - (a.named.order ?? 0));
  const uploads = [...groupBy(latestFirst, ({ named }) => named.upload ?? '')];
  if (uploads.length > 1 && files.some(({ named }) => Number.isNaN(named.order)))
    throw new InputError(
      `it is not clear which upload is the latest: ${uploads.map(([date]) => date).join('; ')}`,
    );
  return uploads.flatMap(([, upload]) => {
    const layers: Map<string, TreeFile>[] = [new Map()];
    const sameNames = groupBy(upload, ({ path = '', named }) =>
      named.site === 'Canvas' ? plainName(path) : path,
    );
    for (const versions of sameNames.values()) {
      for (const [age, { path, source }] of versions.entries())
        if (path !== undefined) (layers[age] ??= new Map()).set(path, source);
    }
    return layers.map(joinedTree);
  });
}

/** A receipt that cannot be read says nothing, and must not stop the marking of a class. */
function statedIn({ tree, path }: TreeFile): ReturnType<typeof readReceipt> {
  if (tree.sizeOf(path) > MAX_FILE_BYTES) return undefined;
  try {
    return readReceipt(decodeLeniently(tree.read([path]).get(path)!));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function siteHandin(files: readonly Delivered[]): Handin {
  const [{ named, folder }] = files;
  const { site, id, name, owner } = named;
  const receipt = files.find(({ path }) => site === 'Blackboard' && path === undefined)?.source;
  const stated = receipt && statedIn(receipt);
  const late = files.some((file) => file.named.late);
  return {
    sender: {
      submission: join(folder, owner),
      id,
      name,
      site,
      late,
      ...(owner.endsWith(`_${stated?.id}`) && stated),
    },
    uploads: () => uploadsOf(files),
  };
}

class Download {
  readonly handins: Handin[] = [];
  readonly leftOut: string[] = [];
  private readonly delivered: Delivered[] = [];
  private readonly loose: TreeFile[] = [];

  constructor(private readonly wanted: Wanted) {}

  /** Only a path that is given alone may be a class of plain folders: among others, it is one student's. */
  add(path: string, isAlone: boolean): void {
    const named = readSiteName(basename(resolve(path)), isFolder(path));
    if (isFolder(path) || (ARCHIVE.test(path) && !named)) return this.addTree(path, named, isAlone);
    if (named)
      this.delivered.push({ named, folder: dirname(path), path: named.file, source: loneFile(path) });
    else this.loose.push(loneFile(path));
  }

  finish(): void {
    for (const files of groupBy(
      this.delivered,
      ({ named }) => `${named.site} ${named.site === 'Blackboard' ? named.owner : named.id}`,
    ).values())
      this.handins.push(siteHandin(files));
    const owned = groupBy(this.loose, (file) => this.ownerOf(file));
    for (const [owner, files] of owned) {
      if (owner === '') this.leftOut.push(...files.map(({ tree, path }) => tree.nameOf(path)));
      else this.addFiles(owner, files);
    }
  }

  private addTree(path: string, named: SiteName | undefined, isAlone: boolean): void {
    try {
      const tree = openPath(path);
      if (named && tree.paths.length > 0) {
        for (const inner of tree.paths)
          this.delivered.push({ named, folder: dirname(path), path: inner, source: { tree, path: inner } });
        return;
      }
      if (this.addSite(tree) || (isAlone && this.addClass(tree))) return;
    } catch (error) {
      if (!(error instanceof InputError) || isAlone) throw error;
    }
    this.handins.push({ sender: senderAt(path), uploads: () => [openPath(path)] });
  }

  private hasWorkAtTop({ paths }: FileTree): boolean {
    return paths.some((path) => !path.includes('/') && isKnownName(this.wanted, path));
  }

  /** False if no name in the tree is a site's. */
  private addSite(tree: FileTree): boolean {
    if (this.hasWorkAtTop(tree)) return false;
    const found = tree.paths.map((path): Delivered | undefined => {
      const parts = path.split('/');
      for (const [depth, part] of parts.entries()) {
        const inside = parts.slice(depth + 1).join('/');
        const named = readSiteName(part, inside !== '');
        if (!named) continue;
        const folder = tree.nameOf(parts.slice(0, depth).join('/'));
        return { named, folder, path: inside || named.file, source: { tree, path } };
      }
      return undefined;
    });
    const others = tree.paths.filter((_, index) => !found[index]);
    // A name such as `notes_2026_0301_old.pdf` beside someone's work only looks like Canvas's.
    const isChance =
      found.every((file) => !file || file.named.site === 'Canvas') && others.length > found.length / 2;
    if (others.length === found.length || (isChance && others.some((path) => this.mayBeWork(path))))
      return false;
    for (const file of found) if (file) this.delivered.push(file);
    for (const path of others)
      if (posix.basename(path) !== 'index.html') this.leftOut.push(tree.nameOf(path));
    return true;
  }

  private mayBeWork(path: string): boolean {
    return (
      isArchive(path) || isKnownName(this.wanted, posix.basename(path)) || isOfOwnKind(this.wanted, path)
    );
  }

  /** False if the tree is one student's. A class may be inside further folders and archives. */
  private addClass(tree: FileTree, depth = 0): boolean {
    if (this.hasWorkAtTop(tree) || depth > MOST_NAMED) return false;
    const entries = groupBy(tree.paths, (path) => /^[^/]*\/?/.exec(path)![0]);
    const files = [...entries.keys()].filter((entry) => !entry.endsWith('/'));
    const folders = [...entries].filter(([entry]) => entry.endsWith('/'));
    const holders = [
      ...folders.filter(([, paths]) => paths.some((path) => this.mayBeWork(path))).map(([entry]) => entry),
      ...files.filter(isArchive),
    ];
    const owners = new Set(files.flatMap((file) => this.prefixOf(file) ?? []));
    if (holders.length + owners.size > 1) {
      for (const [entry, paths] of folders) {
        const own = new Map(paths.map((path) => [path.slice(entry.length), { tree, path }]));
        this.handins.push({
          sender: senderAt(tree.nameOf(entry.slice(0, -1))),
          uploads: () => [joinedTree(own)],
        });
      }
      for (const path of files) this.loose.push({ tree, path });
      return true;
    }
    const [only] = holders;
    if (only === undefined || UNREADABLE_ARCHIVE.test(only)) return false;
    const inner = only.endsWith('/') ? subtree(tree, only) : openInner({ tree, path: only });
    const isClass = this.addSite(inner) || this.addClass(inner, depth + 1);
    for (const [entry] of folders) if (entry !== only) this.leftOut.push(tree.nameOf(entry));
    return isClass;
  }

  /** `ann` for `ann_network.yaml`. */
  private prefixOf(file: string): string | undefined {
    const plain = plainName(file);
    const name = this.wanted.names.map(plainName).find((each) => plain.endsWith(each));
    const prefix = name === undefined ? '' : file.slice(0, plain.length - name.length);
    return /^(.*[^-_. ])[-_. ]+$/.exec(prefix)?.[1];
  }

  /** The name of the hand-in that a file outside any student's folder is part of; empty if it is no work. */
  private ownerOf({ tree, path }: TreeFile): string {
    if (isArchive(path)) return tree.nameOf(path);
    if (isKnownName(this.wanted, path)) return tree.nameOf('');
    const owner = this.prefixOf(path) ?? (isOfOwnKind(this.wanted, path) && posix.parse(path).name);
    return owner ? tree.nameOf(owner) : '';
  }

  private addFiles(owner: string, files: readonly TreeFile[]): void {
    const named = files.map((file): [string, TreeFile] => {
      const prefix = isKnownName(this.wanted, file.path) ? undefined : this.prefixOf(file.path);
      return [prefix ? file.path.slice(prefix.length).replace(/^[-_. ]+/, '') : file.path, file];
    });
    this.handins.push({ sender: senderAt(owner), uploads: () => [joinedTree(new Map(named))] });
  }
}

/** Throws an InputError if the only path cannot be read. */
export function findHandins(
  paths: readonly string[],
  wanted: Wanted,
): { handins: Handin[]; warning?: string } {
  const download = new Download(wanted);
  for (const path of paths) download.add(path, paths.length === 1);
  download.finish();
  const { handins, leftOut } = download;
  if (leftOut.length === 0) return { handins };
  return { handins, warning: `not taken for a submission: ${someOf(leftOut, MOST_NAMED)}` };
}

/** A folder, archive or file that is known to be one student's, whatever is in it. */
export function handinAt(path: string): Handin {
  const isLone = !isFolder(path) && !ARCHIVE.test(path);
  return { sender: senderAt(path), uploads: () => [isLone ? loneFile(path).tree : openPath(path)] };
}
