// The contract of the programs that a node's shell can run, such as `ip`, and of what `systemctl` starts.
import type { Scope } from '../sim/scope.ts';
import { eventsOf } from '../sim/trace.ts';
import type { Kernel } from '../stack/kernel.ts';
import type { Address, Family } from '../wire/address.ts';
import { type Edit, formatOrigin, type Origin } from './config.ts';
import type { NodeFile } from './tables/files.ts';
import type { LiveNode, World } from './world.ts';

/** The real program would refuse this. The message is in that program's words. */
export class Refused extends Error {
  constructor(
    message: string,
    readonly status = 1,
  ) {
    super(message);
  }
}

/** The real program would do this, but hoplab cannot. The message names what: "`ip rule`". */
export class NotEmulated extends Error {}

/** A line that was left out, and why. */
export interface Skip {
  readonly origin: Origin;
  /**
   * `refused` as the real program would; `lacking` in hoplab; `harmless`, since it does not touch the network; or
   * `stopped` by one of hoplab's limits.
   */
  readonly kind: 'refused' | 'lacking' | 'harmless' | 'stopped';
  readonly message: string;
  /** Of a harmless line: the program or command that was not run at all, such as `ssh`. */
  readonly program?: string;
  /** Of a refused line: its words. */
  readonly words?: readonly string[];
  /** Of a line in a daemon's file: the daemon, if the line keeps it from starting. */
  readonly halts?: string;
  /** Of a line in a daemon's file: the daemon runs on without this setting. */
  readonly isSetting?: true;
}

export const SKIPPED = eventsOf('config')<Skip>(
  'skipped',
  ({ origin, message }) => `skipped ${formatOrigin(origin)}: ${message}`,
  'warning',
);

/** A harmless line. It is no warning, since most labs have several for each router. */
export const LEFT_OUT = eventsOf('config')<Skip>('left-out', (skip) => SKIPPED.describe(skip), 'detail');

/** One run of a utility. */
export interface Call {
  /** As it was called, without its folder. */
  readonly name: string;
  readonly args: readonly string[];
  /** Its standard input. */
  readonly input: string;
  /** The line that called it. */
  readonly origin: Origin;
  readonly node: LiveNode;
  readonly kernel: Kernel;
  /** For the clock, the frames on its own ports and the list of features. A utility reads no other node. */
  readonly world: World;
  /** Closes when it ends or is interrupted. */
  readonly scope: Scope;
  /** Writes to its standard output. It adds no line end. */
  print(text: string): void;
  /** If the utility then fails in a startup, the first such text becomes a warning. */
  printError(text: string): void;
  /** To the standard error too, but it tells of no mistake. */
  printNote(text: string): void;
  /** Changes the node's configuration. Its daemons hear of it before any other program or event runs. */
  apply(edits: readonly Edit[]): void;
  /** As `apply`, but the daemons hear of it only at `node.settle()`, or when the script ends. */
  stage(edits: readonly Edit[]): void;
  /** Paths count from the shell's current folder. */
  readFile(path: string): NodeFile | undefined;
  writeFile(path: string, text: string): void;
  /** Rejects with a ResolveError. */
  resolve(name: string, family?: Family): Promise<Address>;
  /** Runs a line of shell, as `ifup` does for `up` lines, and gives its exit status. */
  run(line: string, origin: Origin): Promise<number>;
  /** Tells of a line that it leaves out while it goes on, such as one of a configuration file. */
  skip(skip: Skip): void;
}

/** It gives its exit status, or nothing for 0. It may throw `Refused`, `NotEmulated` or a ConfigError. */
export type Exit = number | void | Promise<number | void>;

export interface Utility {
  readonly names: readonly string[];
  readonly summary: string;
  /** A whole step, for `help`. */
  readonly example?: string;
  /** True for one that only reads and edits the configuration, so that a run of them costs the daemons one reading. */
  readonly onlyConfigures?: boolean;
  run(call: Call): Exit;
  /** The words that may follow, for the prompt. */
  complete?(args: readonly string[], node: LiveNode, world: World): string[];
  /** For one with a prompt of its own. Undefined if these arguments do not enter it: the line then runs as a step. */
  converse?(node: LiveNode, world: World, args: readonly string[]): Dialogue | undefined;
}

/**
 * One mode of a utility's own prompt. It is a value, and changes nothing: each line becomes a whole call of the
 * utility, which runs as a step, so that a session can be rewound and saved.
 */
export interface Dialogue {
  /** Such as `r1(config-router)# `. */
  readonly prompt: string;
  enter(line: string): Reply;
  /** The words that could take the place of the line's last, unfinished word. */
  complete(line: string): string[];
  /** What a `?` at the end of the line shows. The line comes without it. */
  help(line: string): string;
}

export interface Reply {
  /** Of the call that does what the line says, such as `-c 'configure terminal' -c LINE`. None if no call is needed. */
  readonly args?: readonly string[];
  /** The utility that is called, if it is another. */
  readonly program?: string;
  /** Shown in place of a call's output. */
  readonly text?: string;
  /** The mode after it, unless the call fails. Undefined leaves the utility. */
  readonly next: Dialogue | undefined;
}

/** What `systemctl`, `service` and `/etc/init.d` control. Starting it reads its files, and turns them into edits. */
export interface Service {
  readonly names: readonly string[];
  readonly summary: string;
  /** What its package installs, by path: a node has these until it writes its own. */
  readonly files?: Readonly<Record<string, string>>;
  /** By the node's configuration, so also where YAML has set it up. */
  isActive(node: LiveNode): boolean;
  start(call: Call): Exit;
  stop(call: Call): Exit;
  /** Without this, a reload is a restart. */
  reload?(call: Call): Exit;
}
