// A node's files as the shell sees them: its own, and those that stand for the kernel's state.
import { posix } from 'node:path';
import { deleteRow, type Origin, setRow, type Table } from '../../feature/config.ts';
import { FILES, fileAt, type NodeFile } from '../../feature/tables/files.ts';
import { Refused } from '../../feature/utility.ts';
import type { Context } from './context.ts';
import { kernelPaths, readKernelFile, writeKernelFile } from './kernel-files.ts';
import { Glob } from './language/glob.ts';
import { checkLength, MAX_FILES, PastLimit } from './limits.ts';
import { servicesOf } from './programs/call.ts';

/** Those that `mkdir` has made. Any other folder is there because a file is in it. */
const FOLDERS: Table<object> = { name: 'folders', outlastsCrash: true };
// prettier-ignore
const USUAL_FOLDERS = [
  '/dev', '/etc/bind', '/etc/dhcp', '/etc/frr', '/etc/network', '/home', '/opt', '/proc/sys', '/root', '/run', '/shared',
  '/etc/quagga', '/etc/zebra', '/sys/class/net', '/tmp', '/usr/local/bin', '/var/log', '/var/run', '/var/www/html',
];
/** Debian's own, which scripts read or edit. A service lists those of its package. */
const INSTALLED = new Map([
  ['/etc/bash.bashrc', ''],
  ['/etc/hosts', '127.0.0.1 localhost\n'],
  ['/etc/profile', ''],
  ['/etc/ssh/sshd_config', ''],
  ['/root/.bashrc', ''],
]);
const MAX_PATH = 4096;

function inside(folder: string): string {
  return folder === '/' ? folder : `${folder}/`;
}

/** Paths count from the shell's current folder. */
export class NodeFiles {
  constructor(private readonly context: Context) {}

  resolve(path: string): string {
    return posix.resolve(this.context.state.folder, path);
  }

  read(written: string): NodeFile | undefined {
    const { run } = this.context;
    const path = this.resolve(written);
    const file = fileAt(run.node.config, path);
    run.budget.spend(file?.text.length ?? 0);
    if (file) return file;
    const text = readKernelFile(path, this.context) ?? this.installed(path);
    return text === undefined ? undefined : { path, text, originOf: (line) => ({ file: path, line }) };
  }

  /** Refuses in the name of the program. */
  require(path: string, program: string): NodeFile {
    const file = this.read(path);
    if (file) return file;
    throw new Refused(
      `${program}: ${path}: ${this.isFolder(path) ? 'Is a directory' : 'No such file or directory'}`,
    );
  }

  /** `copied` is where the text's first line was written, if it is a copy. */
  write(written: string, text: string, copied?: Origin): void {
    const { run } = this.context;
    const { node, budget } = run;
    const path = this.resolve(written);
    if (writeKernelFile(path, text, this.context)) return;
    checkLength(text.length, 'a file');
    if (!node.config.row(FILES, path)) {
      if (this.isFolder(path)) throw new Refused(`bash: ${written}: Is a directory`);
      this.checkRoomFor(path);
    }
    budget.spend(100);
    run.stage([setRow(FILES, path, { text }, this.originOfWrite(copied))]);
  }

  append(path: string, text: string, copied?: Origin): void {
    const whole = this.resolve(path);
    const before = this.context.run.node.config.row(FILES, whole)?.text ?? this.installed(whole) ?? '';
    this.write(path, before + text, before === '' ? copied : undefined);
  }

  makeFolder(written: string): void {
    const path = this.resolve(written);
    this.checkRoomFor(path);
    this.context.run.stage([setRow(FOLDERS, path, {}, this.context.origin)]);
  }

  /** With all that is below it. */
  remove(written: string): void {
    const path = this.resolve(written);
    const { run, origin } = this.context;
    const below = this.isFolder(path) ? this.pathsBelow(path) : [];
    const paths = [path, ...below.map((each) => posix.resolve(path, each))];
    const edits = ([FILES, FOLDERS] as Table[]).flatMap((table) =>
      paths.filter((each) => run.node.config.row(table, each)).map((each) => deleteRow(table, each, origin)),
    );
    run.stage(edits);
    if (!this.isFolder(posix.dirname(path))) this.makeFolder(posix.dirname(path));
  }

  isFolder(written: string): boolean {
    const path = this.resolve(written);
    return (
      written !== '' && !this.context.run.node.config.row(FILES, path) && this.pathsBelow(path, 1).length > 0
    );
  }

  exists(path: string): boolean {
    return this.read(path) !== undefined || this.isFolder(path);
  }

  /** The names in a folder, sorted. */
  list(folder: string): string[] {
    const names = this.pathsBelow(this.resolve(folder)).map((path) => path.split('/')[0]);
    return [...new Set(names)].filter((name) => name !== '').sort();
  }

  /** The files in a folder and below it, by their paths from there. */
  filesBelow(folder: string): string[] {
    return this.pathsBelow(this.resolve(folder))
      .filter((path) => path !== '' && !path.endsWith('/'))
      .sort();
  }

  glob(pattern: string): string[] {
    let paths = [''];
    const names = pattern.split('/');
    for (const [index, name] of names.entries()) {
      const glob = new Glob(name, this.context.run.budget);
      const fits = (each: string): boolean =>
        (name.startsWith('.') || !each.startsWith('.')) && glob.matches(each);
      const namesIn = (folder: string): string[] =>
        /[*?[]/.test(name) ? this.list(folder).filter(fits) : [name.replace(/\\(.)/gs, '$1')];
      const end = index < names.length - 1 ? '/' : '';
      paths = paths.flatMap((folder) => namesIn(folder).map((each) => folder + each + end));
    }
    return paths.filter((path) => (path.endsWith('/') ? this.isFolder(path) : this.exists(path)));
  }

  private installed(path: string): string | undefined {
    const services = servicesOf(this.context.run.world.features);
    return services.find(({ files }) => files?.[path] !== undefined)?.files![path] ?? INSTALLED.get(path);
  }

  /** From the folder on. A folder's own path ends in a slash. */
  private pathsBelow(folder: string, most = Infinity): string[] {
    const { node, budget } = this.context.run;
    const folders = [...USUAL_FOLDERS, ...node.config.rows(FOLDERS).keys()].map(inside);
    const start = inside(folder);
    const below: string[] = [];
    for (const paths of [folders, node.config.rows(FILES).keys(), kernelPaths(folder, this.context)]) {
      for (const path of paths) {
        budget.spend(1);
        if (path.startsWith(start) && below.push(path.slice(start.length)) === most) return below;
      }
    }
    return below;
  }

  private checkRoomFor(path: string): void {
    const { config } = this.context.run.node;
    if (path.length > MAX_PATH) throw new Refused('bash: File name too long');
    if (config.rows(FILES).size + config.rows(FOLDERS).size >= MAX_FILES)
      throw new PastLimit(`a node has at most ${MAX_FILES} files`);
  }

  /** What a step writes outlasts a crash. What a script puts together has no lines but its own. */
  private originOfWrite(copied: Origin | undefined): Origin | undefined {
    return this.context.run.step ?? copied;
  }
}
