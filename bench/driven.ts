// `hoplab dash` behind util-linux's `script`, with a terminal emulator to read its screen.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import xterm from '@xterm/headless';
import { packagePath } from '../src/text/package.ts';
import { scratchFile } from './measure.ts';

const SIZE = { cols: 160, rows: 48 };
const PATIENCE = 60_000;
/** Linux counts a process's CPU time in hundredths of a second. */
const TICKS_A_SECOND = 100;
/** blessed ends each picture by putting the cursor back. */
const END_OF_PICTURE = '\x1b8';

/** In milliseconds. `worked` is the CPU time of the main thread, which leaves out what a busy machine adds. */
interface Times {
  readonly waited: number;
  readonly worked: number;
}

export type Text = string | RegExp;

export class Driven {
  /** The latest whole picture. Brackets stand round what is highlighted. */
  screen = '';
  private readonly child;
  private readonly pidFile = scratchFile('dash.pid', '');
  private readonly terminal = new xterm.Terminal({ ...SIZE, allowProposedApi: true });
  private unfinished = '';
  /** Each is told when the last byte of a picture came. */
  private readonly watchers = new Set<(came: Times) => void>();

  constructor(args: readonly string[]) {
    const words = [process.execPath, packagePath('bin/hoplab.js'), 'dash', ...args];
    const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;
    const command = `stty cols ${SIZE.cols} rows ${SIZE.rows}; echo $$ > ${quoted(this.pidFile)}; exec ${words.map(quoted).join(' ')}`;
    const env = { ...process.env, SHELL: '/bin/sh', TERM: 'xterm-256color' };
    this.child = spawn('script', ['-qfec', command, '/dev/null'], { env });
    this.child.stdout.setEncoding('utf8').on('data', (text: string) => this.receive(text));
  }

  get memoryMiB(): number {
    return Math.round(Number(/VmRSS:\s*(\d+)/.exec(this.read('status'))![1]) / 1024);
  }

  get cpuSeconds(): number {
    const fields = this.read('stat').split(') ')[1].split(' ');
    return (Number(fields[11]) + Number(fields[12])) / TICKS_A_SECOND;
  }

  /** Resolves with the next picture that has the text. */
  shows(text: Text): Promise<Times> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.child.kill();
        reject(new Error(`\`${String(text)}\` was never drawn:\n${this.screen}`));
      }, PATIENCE);
      const watcher = (came: Times): void => {
        if (!this.has(text)) return;
        clearTimeout(timer);
        this.watchers.delete(watcher);
        resolve(came);
      };
      this.watchers.add(watcher);
    });
  }

  /** Times a key, up to the last byte of the first picture that has its answer. */
  async press(key: string, answer: Text): Promise<Times> {
    if (this.has(answer)) throw new Error(`\`${String(answer)}\` is there before ${key} is pressed`);
    const before = this.now();
    this.child.stdin.write(key);
    const after = await this.shows(answer);
    return { waited: after.waited - before.waited, worked: after.worked - before.worked };
  }

  async quit(): Promise<void> {
    this.child.stdout.removeAllListeners('data');
    this.child.stdin.write('\x03');
    await new Promise((resolve) => this.child.once('close', resolve));
  }

  private has(text: Text): boolean {
    return typeof text === 'string' ? this.screen.includes(text) : text.test(this.screen);
  }

  private now(): Times {
    const hasStarted = this.screen !== '';
    return {
      waited: performance.now(),
      worked: hasStarted ? Number(this.read('schedstat').split(' ')[0]) / 1e6 : 0,
    };
  }

  private receive(text: string): void {
    const pictures = (this.unfinished + text).split(END_OF_PICTURE);
    this.unfinished = pictures.pop()!;
    for (const picture of pictures) {
      const came = this.now();
      this.terminal.write(picture + END_OF_PICTURE, () => {
        this.screen = Array.from({ length: SIZE.rows }, (_, y) => this.rowAt(y)).join('\n');
        for (const watcher of this.watchers) watcher(came);
      });
    }
  }

  private rowAt(y: number): string {
    const buffer = this.terminal.buffer.active;
    const [line, cell] = [buffer.getLine(y)!, buffer.getNullCell()];
    let row = '';
    let isHighlighted = false;
    for (let x = 0; x < SIZE.cols; x++) {
      line.getCell(x, cell);
      const isInverse = cell.isInverse() !== 0;
      if (isInverse !== isHighlighted) row += isInverse ? '[' : ']';
      isHighlighted = isInverse;
      row += cell.getChars() || ' ';
    }
    return row;
  }

  private read(name: string): string {
    return readFileSync(`/proc/${readFileSync(this.pidFile, 'utf8').trim()}/${name}`, 'utf8');
  }
}
