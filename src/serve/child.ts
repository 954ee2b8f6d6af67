// Runs a program in any language as a real process, whose standard streams lead into the lab.
import type { Readable } from 'node:stream';
import { StepError } from '../feature/command.ts';
import type { Feature } from '../feature/feature.ts';
import { unpack } from '../host/guest/data.ts';
import type { Guest } from '../host/guest/system.ts';
import type { Machine } from '../host/machine.ts';
import {
  Lines,
  LONGEST_ERROR_LINE,
  LONGEST_OUTPUT_LINE,
  type StdioSettings,
  type StdioSystem,
} from '../host/stdio.ts';
import type { Scope } from '../sim/scope.ts';
import { describeFileError, MEBIBYTE } from '../text/files.ts';
import { commandFor } from './command.ts';
import { type Pacer, pacer } from './pacer.ts';
import { ProcessGroup } from './process-group.ts';

/** A node that does not read loses what comes after this much, as a full socket would. */
const MOST_UNREAD_BYTES = 64 * MEBIBYTE;
/** In milliseconds: how long what a process wrote last may take to arrive, once it has exited. */
const LAST_OUTPUT_WAIT = 100;

interface NativeOptions {
  /** The words that go before each program's own, such as a command that isolates it. */
  readonly wrapper?: (program: string, node: string) => readonly string[];
}

class Child implements Pick<Guest, 'deliver'> {
  private readonly group: ProcessGroup;

  constructor(
    words: readonly string[],
    private readonly system: StdioSystem,
    private readonly scope: Scope,
    machine: Machine,
    private readonly time: Pacer,
  ) {
    const group = (this.group = new ProcessGroup(words));
    const { child, pipes } = group;
    time.keepPaceFor(scope);
    scope.onClose(() => group.kill());
    machine.pausing.on(scope, () => group.signal('STOP'));
    machine.resumed.on(scope, () => group.signal('CONT'));
    child.on('error', (error) => this.fail(`${words[0]} cannot be started: ${describeFileError(error)}`));
    // Its exit says more than a broken pipe does.
    pipes.stdin.on('error', () => {});
    if (child.pid === undefined) return;
    child.on('exit', (status, signal) => {
      const how = signal ? `it was ended by ${signal}` : `it exited with status ${status}`;
      setTimeout(() => this.fail(how), LAST_OUTPUT_WAIT).unref();
    });
    this.read(pipes.stdout, LONGEST_OUTPUT_LINE, (line) => system.print(line));
    this.read(pipes.stderr, LONGEST_ERROR_LINE, (line) => system.printError(line));
  }

  deliver(_handle: number, [line]: readonly unknown[]): void {
    const { stdin } = this.group.pipes;
    if (stdin.writable && stdin.writableLength < MOST_UNREAD_BYTES) stdin.write(`${line as string}\n`);
  }

  /** Reads no further until the lab has taken what came, so a flood holds up its own writer. */
  private read(stream: Readable, longest: number, take: (line: string) => void): void {
    const lines = new Lines(longest);
    const pass = (text: string): void => {
      const whole = lines.add(text);
      if (whole.length === 0) return;
      stream.pause();
      this.time.post(() => {
        for (const line of whole) if (this.scope.open && line !== '') take(line);
        stream.resume();
      });
    };
    stream.setEncoding('utf8').on('error', () => {});
    stream.on('data', pass).on('end', () => pass('\n'));
  }

  private fail(message: string): void {
    this.time.post(() => this.system.fail(message, ''));
  }
}

/** The permission to start real processes. A lab has it only if this is among its `features`. */
export function nativePrograms({ wrapper }: NativeOptions = {}): Feature {
  return {
    name: 'native programs',
    runNative(program, { name, machine }, world) {
      const command = commandFor(program);
      if (typeof command === 'string') throw new StepError(`${program}: ${command}`);
      const words = [...(wrapper?.(program, name) ?? []), ...command];
      const time = world.observed(pacer);
      return async (scope) => (system, settings) =>
        new Child([...words, ...(unpack(settings) as StdioSettings).args], system, scope, machine, time);
    },
  };
}
