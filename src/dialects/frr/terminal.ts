// Runs lines of FRR's language, typed or from a file, and keeps the mode between them.
import { ConfigError, type Origin } from '../../feature/config.ts';
import { type Call, NotEmulated, Refused } from '../../feature/utility.ts';
import { filtered } from './filter.ts';
import { valuesOf } from './grammar/match.ts';
import { helpAfter, listCommands } from './help.ts';
import {
  DO,
  END,
  type Fault,
  findCommand,
  type Found,
  LIST,
  matcherOf,
  notEmulated,
  wordsOf,
} from './language.ts';
import { CONFIG, EXEC } from './modes.ts';
import type { Context, Mode } from './part.ts';
import { notRunning, suiteOf } from './state.ts';
import { watchRoutes } from './zebra/ages.ts';

interface Place {
  readonly mode: Mode;
  readonly subject: string;
}

function faultOf(error: unknown): Fault {
  if (error instanceof NotEmulated) return { kind: 'lacking', message: `${error.message} is not emulated` };
  if (error instanceof Refused) return { kind: 'refused', message: error.message };
  if (error instanceof ConfigError) return { kind: 'refused', message: `% ${error.message}` };
  throw error;
}

interface TerminalOptions {
  readonly mode?: Mode;
  /** The one daemon that it talks to, as in that daemon's own file. */
  readonly daemon?: string;
  /** A file stays under a heading whose daemon is off, so that the lines below are not taken for another's. */
  readonly isFile?: boolean;
  /** So many lines are to come that the daemons hear of them as of a file's. */
  readonly isLong?: boolean;
}

export class Terminal {
  /** Undefined once the last mode has been left. */
  private place: Place | undefined;

  constructor(private readonly options: TerminalOptions = {}) {
    this.place = { mode: options.mode ?? EXEC, subject: '' };
  }

  get mode(): Mode | undefined {
    return this.place?.mode;
  }

  async run(line: string, origin: Origin, call: Call): Promise<Fault | undefined> {
    const words = wordsOf(line);
    if (words.length === 0) return undefined;
    if (!this.options.isFile && words.at(-1)!.endsWith('?')) {
      call.print(`${helpAfter(line.trimEnd().slice(0, -1), this.mode!, this.options.daemon)}\n`);
      return undefined;
    }
    try {
      const pipe = this.options.isFile ? -1 : words.indexOf('|');
      if (pipe > 0)
        return await this.run(words.slice(0, pipe).join(' '), origin, filtered(call, words.slice(pipe + 1)));
      const found = findCommand(words, this.mode!, this.options.daemon);
      if ('kind' in found) return found;
      if (found.form.command !== DO) return await this.perform(found, origin, call);
      return await new Terminal({ daemon: this.options.daemon }).run(words.slice(1).join(' '), origin, call);
    } catch (error) {
      return faultOf(error);
    }
  }

  private async perform(found: Found, origin: Origin, call: Call): Promise<Fault | undefined> {
    const { form, taken, words, mode } = found;
    const { command, negated } = form;
    const { node, kernel } = call;
    const { daemons, defaults } = suiteOf(node);
    const { subject } = this.place!;
    const { daemon } = this.options;
    const typed = (name: string): string => words[taken.findLastIndex((word) => word.name === name)];
    const context: Context = {
      node,
      kernel,
      config: node.config,
      origin,
      subject,
      defaults,
      call,
      daemon,
      typed,
    };
    const values = valuesOf(taken, words) as never;
    this.place = { mode, subject };

    const isOff = command.daemon !== undefined && !daemons.includes(command.daemon);
    const enters = negated ? undefined : command.enters;
    if (isOff) {
      if (enters && this.options.isFile) this.place = { mode: enters, subject };
      else if (command.exits) this.place = { mode: mode.parent!, subject };
      return { kind: 'refused', message: notRunning(node, command.daemon!), missing: command.daemon };
    }

    watchRoutes(kernel);
    if (mode === EXEC) node.settle();
    const action = negated ? command.undo : command.run;
    const outcome =
      command === LIST ? listCommands(matcherOf(mode, daemon)) : await action?.(values, context);
    if (typeof outcome === 'object') {
      // The daemons read a file once, at its end, and not again for each of its lines.
      if (this.options.isFile || this.options.isLong) call.stage(outcome);
      else call.apply(outcome);
    } else if (outcome) call.print(`${outcome}\n`);

    // A file goes on after `end`, or after one `exit` too many.
    const staysInFile = this.options.isFile && (command === END || (command.exits && mode === CONFIG));
    if (staysInFile) this.place = { mode: CONFIG, subject: '' };
    else if (command === END) this.place = { mode: EXEC, subject: '' };
    else if (command.exits) this.place = mode.parent && { mode: mode.parent, subject };
    else if (enters) this.place = { mode: enters, subject: command.subject?.(values, context) ?? subject };
    if (!command.skipped) return undefined;
    return notEmulated(negated ? 'harmless' : command.skipped, words);
  }
}
