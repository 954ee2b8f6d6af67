// The commands that work on paths and on open files. A path starts at the root, with or without its slash.
import { type Arguments, StepError } from '../../../../feature/command.ts';
import { byteCount, integer, oneOf } from '../../../../feature/fields.ts';
import { ignoreHostError, ignoring, toBytes, toText } from '../../../../host/index.ts';
import { formatColumns } from '../../../../text/table.ts';
import { counted } from '../../../../text/words.ts';
import { type Listed, type Mode, MODES } from '../client/interface.ts';
import { cleanPath, namesOf, pathOf } from '../names.ts';
import { LARGEST_WORD } from '../unix/layout.ts';
import { fileCommand, type Files } from './client.ts';

/** In one command. */
const MOST_BYTES = 32 * 2 ** 20;

interface Text {
  readonly text: string;
  readonly size: number;
}

const pathIn = (args: Arguments, name = 'PATH'): string => cleanPath(args.optional(name) ?? '');
const positionIn = (args: Arguments, name: string): number | undefined =>
  args.read(name, byteCount(0, LARGEST_WORD));
const sizeIn = (args: Arguments, name: string): number | undefined =>
  args.read(name, byteCount(0, MOST_BYTES));
const descriptorIn = (args: Arguments): number => args.read('DESCRIPTOR', integer(0, LARGEST_WORD))!;
const textOf = (bytes: Uint8Array): Text => ({ text: toText(bytes), size: bytes.length });
const formatText = ({ text }: Text): string => text;
const formatWritten = ({ written }: { written: number }): string => `wrote ${counted(written, 'byte')}`;

/** The text, or with `--size` that many bytes of it over and over. */
function dataIn(args: Arguments): Uint8Array {
  const text = args.list('TEXT').join(' ');
  const size = sizeIn(args, '--size');
  return size === undefined ? toBytes(text) : new Uint8Array(Buffer.alloc(size, text));
}

async function withFile<Result>(
  files: Files,
  path: string,
  mode: Mode,
  use: (descriptor: number) => Promise<Result>,
): Promise<Result> {
  const descriptor = await files.open(path, mode);
  const result = await use(descriptor).catch(async (error: unknown) => {
    await files.close(descriptor).catch(ignoreHostError);
    throw error;
  });
  await files.close(descriptor);
  return result;
}

async function list(files: Files, path: string): Promise<Listed[]> {
  const entries = await files.list(path).catch(ignoring('not-directory'));
  if (entries) return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  return [{ name: namesOf(path).at(-1)!, type: (await files.stat(path)).type }];
}

async function removeTree(files: Files, path: string): Promise<void> {
  // Trying first also refuses a mount point before anything under it is lost.
  const removed = await files.unlink(path).then(() => true, ignoring('not-empty'));
  if (removed) return;
  for (const { name } of await files.list(path)) await removeTree(files, `${path}/${name}`);
  await files.unlink(path);
}

async function makeDirectories(files: Files, path: string): Promise<void> {
  const present = await files.stat(path).catch(ignoring('no-entry'));
  if (present?.type === 'directory') return;
  if (present) return files.mkdir(path);
  const above = namesOf(path).slice(0, -1);
  if (above.length > 0) await makeDirectories(files, pathOf(above));
  await files.mkdir(path).catch(ignoring('exists'));
}

const pathCommands = [
  fileCommand<(Listed & { size?: number })[]>(
    {
      usage: 'ls [-l] [PATH]',
      summary: "a directory's names; with -l, their sizes too",
      example: 'alice: ls -l /',
      format: (entries) =>
        formatColumns(
          entries.map(({ name, type, size }) => [type === 'directory' ? `${name}/` : name, size ?? '']),
        ),
    },
    async (files, { args }) => {
      const path = pathIn(args);
      const entries = await list(files, path);
      if (!args.has('-l')) return entries;
      const { type } = await files.stat(path);
      const sizeOf = async (name: string): Promise<number> =>
        (await files.stat(type === 'file' ? path : cleanPath(`${path}/${name}`))).size;
      return Promise.all(entries.map(async (entry) => ({ ...entry, size: await sizeOf(entry.name) })));
    },
  ),
  fileCommand(
    {
      usage: 'cat PATH [--at POSITION] [--size BYTES]',
      summary: "a file's text",
      example: 'alice: cat /notes',
      format: formatText,
    },
    (files, { args }) => {
      const [position, size] = [positionIn(args, '--at'), sizeIn(args, '--size')];
      return withFile(files, pathIn(args), 'r', async (descriptor) => {
        if (position) await files.seek(descriptor, position);
        const bytes = await files.read(descriptor, size ?? MOST_BYTES + 1);
        if (bytes.length <= MOST_BYTES) return textOf(bytes);
        throw new StepError('the file is longer than 32MiB. Choose a part with --at and --size');
      });
    },
  ),
  fileCommand(
    {
      usage: 'write PATH [TEXT...] [--append] [--at POSITION] [--size BYTES]',
      summary: "replace a file's text, add to its end, or write at a position",
      example: 'alice: write /notes hello there',
      format: formatWritten,
    },
    async (files, { args }) => {
      const [path, position, data] = [pathIn(args), positionIn(args, '--at'), dataIn(args)];
      if (position !== undefined && args.has('--append'))
        throw new StepError('--at and --append cannot be used together. Choose one of them');
      // Only `a` makes a missing file and spares one that is there.
      if (position !== undefined) await files.close(await files.open(path, 'a'));
      const mode = position !== undefined ? 'r+' : args.has('--append') ? 'a' : 'w';
      await withFile(files, path, mode, async (descriptor) => {
        if (position) await files.seek(descriptor, position);
        await files.write(descriptor, data);
      });
      return { written: data.length };
    },
  ),
  fileCommand(
    {
      usage: 'mkdir [-p] PATH',
      summary: 'make a directory; with -p, those above it too',
      example: 'alice: mkdir -p /home/alice',
    },
    (files, { args }) => (args.has('-p') ? makeDirectories(files, pathIn(args)) : files.mkdir(pathIn(args))),
  ),
  fileCommand(
    { usage: 'ln EXISTING PATH', summary: 'give a file another name', example: 'alice: ln /notes /copy' },
    (files, { args }) => files.link(pathIn(args, 'EXISTING'), pathIn(args)),
  ),
  fileCommand(
    {
      usage: 'rm [-r] PATH',
      summary: "remove a file's name or an empty directory; with -r, a whole tree",
      example: 'alice: rm /copy',
    },
    (files, { args }) => (args.has('-r') ? removeTree(files, pathIn(args)) : files.unlink(pathIn(args))),
  ),
  fileCommand(
    { usage: 'stat PATH', summary: "a file's type, size, and inode or UFID", example: 'alice: stat /notes' },
    (files, { args }) => files.stat(pathIn(args)),
  ),
];

const descriptorCommands = [
  fileCommand(
    {
      usage: 'file open PATH [MODE]',
      summary: 'open a file, in mode r (the default), r+, w or a',
      example: 'alice: file open /notes r+',
    },
    async (files, { args }) => ({
      descriptor: await files.open(pathIn(args), args.read('MODE', oneOf(MODES)) ?? 'r'),
    }),
  ),
  fileCommand(
    {
      usage: 'file read DESCRIPTOR BYTES',
      summary: 'read on in an open file',
      example: 'alice: file read 3 100',
      format: formatText,
    },
    async (files, { args }) => textOf(await files.read(descriptorIn(args), sizeIn(args, 'BYTES')!)),
  ),
  fileCommand(
    {
      usage: 'file write DESCRIPTOR TEXT... [--size BYTES]',
      summary: 'write on in an open file',
      example: 'alice: file write 3 hello',
      format: formatWritten,
    },
    async (files, { args }) => {
      const data = dataIn(args);
      await files.write(descriptorIn(args), data);
      return { written: data.length };
    },
  ),
  fileCommand(
    {
      usage: 'file seek DESCRIPTOR POSITION',
      summary: 'move in an open file',
      example: 'alice: file seek 3 0',
    },
    (files, { args }) => files.seek(descriptorIn(args), positionIn(args, 'POSITION')!),
  ),
  fileCommand(
    { usage: 'file close DESCRIPTOR', summary: 'close a file', example: 'alice: file close 3' },
    (files, { args }) => files.close(descriptorIn(args)),
  ),
];

export const shellCommands = [...pathCommands, ...descriptorCommands];
