// Finds a Kathará lab on disk, and reads the files of it that its devices see.
import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type FileTree, folderTree, subtree, type TreeLimits, zipTree } from '../../text/file-tree.ts';
import { decodeLeniently, MEBIBYTE, readBytes } from '../../text/files.ts';
import { refusal } from '../../text/problem.ts';

export const LAB_CONF = 'lab.conf';
const LAB_LIMITS: TreeLimits = { files: 50_000, bytes: 256 * MEBIBYTE };
/** A file of `shared` counts once for each device. */
export const MAX_DEVICE_FILES = 200_000;

/** An archiver often puts the lab in a folder, or in several. */
function labIn(tree: FileTree, name: string): FileTree {
  const found = tree.paths.filter((path) => path === LAB_CONF || path.endsWith(`/${LAB_CONF}`));
  const depthOf = (path: string): number => path.split('/').length;
  const least = found.reduce((depth, path) => Math.min(depth, depthOf(path)), Infinity);
  const outermost = found.filter((path) => depthOf(path) === least);
  if (outermost.length === 1) return subtree(tree, outermost[0].slice(0, -LAB_CONF.length));
  if (outermost.length > 1) {
    throw refusal(
      name,
      `it holds ${outermost.length} labs, such as \`${dirname(outermost[0])}\`. Name one of them`,
    );
  }
  const near = tree.paths.find((path) => /(^|\/)lab\.conf/i.test(path));
  throw refusal(
    name,
    `it has no ${LAB_CONF}, so it is no Kathará lab${near ? `. Rename \`${near}\` to ${LAB_CONF}` : ''}`,
  );
}

/** The lab at a path, which is a folder, its `lab.conf` or a zip. Undefined for any other path. */
export function openLab(path: string): FileTree | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return labIn(folderTree(path, LAB_LIMITS), path);
  if (!stats) return undefined;
  if (basename(path) === LAB_CONF) return labIn(folderTree(join(path, '..'), LAB_LIMITS), path);
  return /\.zip$/i.test(path)
    ? labIn(zipTree(path, readBytes(path, LAB_LIMITS.bytes), LAB_LIMITS), path)
    : undefined;
}

/** With Unix's line ends, as Kathará gives them to a device. A file that is not text is left out. */
export function readTexts(tree: FileTree, paths: readonly string[]): Map<string, string> {
  const contents = tree.read(paths);
  const texts = paths.map(
    (path) => [path, decodeLeniently(contents.get(path)!).replaceAll('\r\n', '\n')] as const,
  );
  return new Map(texts.filter(([, text]) => !text.includes('\0')));
}
