// One QuickJS, in a WebAssembly memory of its own, with the library loaded.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import {
  type JSValuePointer,
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
  type VmCallResult,
} from 'quickjs-emscripten-core';
import { HostError } from '../host/guest/errors.ts';
import { packagePath } from '../text/package.ts';
import { messageOf } from '../text/words.ts';
import { MEMORY_BYTES } from './budget.ts';
import { type CompiledProgram, LIBRARY } from './compile.ts';
import { Snapshot } from './snapshot.ts';
import { type Pointer, Thrown, Values } from './values.ts';

const BUILD = '@jitl/quickjs-wasmfile-release-sync';
const PAGE_BYTES = 65_536;
/** With more, Node's own stack overflows before QuickJS notices. */
const STACK_BYTES = 128 * 1024;
/** QuickJS asks whether to go on after this many calls and jumps. */
export const STEPS_PER_CHECK = 10_000;
const JOBS_AT_A_TIME = 100;
/** A getter of an argument may make a call of its own. An endless chain of those would overflow Node's stack. */
const DEEPEST_CALL = 8;

/** What the code inside can reach. */
export interface Wall {
  /** `request` is a name and its arguments, and `size` is how many bytes and characters they hold. */
  cross(request: unknown[], size: number): unknown;
  /** Called after each STEPS_PER_CHECK steps. */
  stepped(): void;
  /** Once it is true, the code is cut short. */
  readonly ended: boolean;
}

/** An error that was thrown inside. */
export class GuestError extends Error {
  constructor(
    message: string,
    readonly guestStack: string,
  ) {
    super(message);
  }
}

/** Thrown through QuickJS, to leave code that would not stop. */
class Abandoned extends Error {}

let binary: Promise<WebAssembly.Module> | undefined;

/** The functions that a library exports in `forEngine`. */
const ENTRIES = ['start', 'deliver', 'inspect', 'settle', 'flatten', 'restore', 'refusal'] as const;
type Entry = (typeof ENTRIES)[number];

/** An engine that has loaded the library, and run no program. The next ones copy it, as each is made the same way. */
interface Loaded {
  readonly snapshot: Snapshot;
  readonly entries: Readonly<Record<Entry, Pointer>>;
}

/** The code that is loaded beneath a program, and the engines that have it. */
interface Library {
  readonly file: string;
  loaded?: Loaded;
  /** Making an engine takes longer than putting a used one's memory back as it was. */
  readonly spare: Engine[];
}

const FOR_PROGRAMS: Library = { file: 'dist/guest.js', spare: [] };
const FOR_SCRIPTS: Library = { file: 'dist/guest-node.js', spare: [] };
const SPARES_KEPT = 16;

export class Engine {
  outOfMemory = false;
  /** False once it has been left part way through a call, by an error that was not the program's. */
  sound = true;
  private wall: Wall | undefined;
  private depth = 0;
  private wasInterrupted = false;
  private readonly values: Values;
  private readonly loaded: Loaded;

  /** One that has no trace of any program. It must not be called from within an engine. */
  static async take(isScript = false): Promise<Engine> {
    const library = isScript ? FOR_SCRIPTS : FOR_PROGRAMS;
    const used = library.spare.pop();
    const engine = used?.sound && !used.outOfMemory ? used : await Engine.create(library);
    engine.reset();
    return engine;
  }

  private static async create(library: Library): Promise<Engine> {
    // By `require`, whose `default` is the same in the bundles as in the source. Any other would ignore `wasmMemory`.
    const require = createRequire(import.meta.url);
    const release = (require(BUILD) as { default: QuickJSSyncVariant }).default;
    binary ??= WebAssembly.compile(readFileSync(require.resolve(`${BUILD}/wasm`)));
    // QuickJS's own memory limit does not hold in this build; one that cannot grow does.
    const pages = MEMORY_BYTES / PAGE_BYTES;
    const wasmMemory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    const variant = newVariant(release, {
      wasmMemory,
      wasmModule: await binary,
    });
    const module = await newQuickJSWASMModuleFromVariant(variant);
    return new Engine(
      module.newRuntime({ maxStackSizeBytes: STACK_BYTES }).newContext(),
      wasmMemory,
      library,
    );
  }

  private constructor(
    private readonly context: QuickJSContext,
    private readonly memory: WebAssembly.Memory,
    private readonly library: Library,
  ) {
    memory.grow = (): never => {
      this.outOfMemory = true;
      throw new RangeError('the memory is full');
    };
    // The outside has only these two functions. They are called directly, as the usual way would catch `Abandoned`.
    context.runtime.setInterruptHandler(() => false);
    context.setProp(
      context.global,
      'cross',
      context.newFunction('cross', () => {}),
    );
    const { callbacks } = context['module'];
    callbacks.shouldInterrupt = (): 0 | 1 => (this.shouldInterrupt() ? 1 : 0);
    callbacks.callFunction = (_asyncify, _context, _this, count, first): JSValuePointer =>
      this.cross(first, count);
    this.values = new Values(context, memory.buffer);
    this.loaded = library.loaded ??= this.loadLibrary();
    this.values.helpers = this.loaded.entries;
  }

  private loadLibrary(): Loaded {
    const { context } = this;
    const source = readFileSync(packagePath(this.library.file), 'utf8');
    const exports = this.valueOf(context.evalCode(source, LIBRARY, { type: 'module' }));
    const table = context.getProp(exports, 'forEngine');
    const entries = ENTRIES.map((name) => [name, context.getProp(table, name).value]);
    return {
      entries: Object.fromEntries(entries) as Loaded['entries'],
      snapshot: new Snapshot(Buffer.from(this.memory.buffer)),
    };
  }

  /** Gives it back. The code inside may still be running, but the next `take` comes later. */
  release(): void {
    const { spare } = this.library;
    if (spare.length < SPARES_KEPT) spare.push(this);
  }

  /** Runs the top level of a program's modules, and leaves its exports in the global `program`. */
  load({ entry, modules, isScript }: CompiledProgram, wall: Wall): void {
    const { context } = this;
    this.wall = wall;
    if (isScript)
      return this.valueOf(context.evalCode(modules.get(entry)!.code, entry, { type: 'global' })).dispose();
    context.runtime.setModuleLoader(
      (name) => modules.get(name)?.code ?? { error: new Error(`cannot import \`${name}\``) },
      (importer, specifier) => modules.get(importer)?.imports.get(specifier) ?? specifier,
    );
    const boot = `import * as program from ${JSON.stringify(entry)}; globalThis.program = program;`;
    this.valueOf(context.evalCode(boot, 'hoplab/boot', { type: 'module' })).dispose();
  }

  /** Calls one of the library's entries with plain data. Those that have a result give text. */
  enter(entry: Entry, ...args: unknown[]): string {
    try {
      return this.values.call(this.loaded.entries[entry], args) as string;
    } catch (error) {
      this.rethrow(error);
    }
  }

  /** Only code that escaped the compiler, as by `eval`, uses QuickJS's own promises. False if they had no job. */
  runNativeJobs(): boolean {
    if (!this.context.runtime.hasPendingJob()) return false;
    const { error } = this.context.runtime.executePendingJobs(JOBS_AT_A_TIME);
    if (error) this.raise(error);
    return true;
  }

  /** Where the code inside now is. It is empty if there is no room left to find out. */
  stack(): string {
    const { context } = this;
    const result = context.evalCode('new Error().stack');
    const stack = result.error ? '' : context.getString(result.value);
    result.dispose();
    return stack;
  }

  reset(): void {
    this.loaded.snapshot.restore(Buffer.from(this.memory.buffer));
    this.wall = undefined;
    this.wasInterrupted = false;
  }

  /** A program cannot catch an interruption, but `Promise.all` or a call on the host turns it into a plain error. */
  private shouldInterrupt(): boolean {
    this.wall?.stepped();
    if (!this.wall?.ended) return false;
    if (this.wasInterrupted) throw new Abandoned('the program has stopped');
    return (this.wasInterrupted = true);
  }

  private cross(first: Pointer, count: number): JSValuePointer {
    const { values } = this;
    const before = values.taken;
    try {
      if (++this.depth > DEEPEST_CALL) throw new RangeError('calls on the host are nested too deeply');
      const request = values.readAll(first, count);
      return values.make(this.wall!.cross(request, values.taken - before));
    } catch (error) {
      return values.throwing(this.errorInside(error));
    } finally {
      this.depth--;
    }
  }

  private errorInside(error: unknown): JSValuePointer {
    if (error instanceof Abandoned) throw error;
    if (error instanceof Thrown) return error.value;
    const code = error instanceof HostError ? error.code : undefined;
    try {
      return this.values.callForPointer(this.loaded.entries.refusal, [
        (error as Error).name,
        messageOf(error),
        code,
      ]);
    } catch (failure) {
      if (failure instanceof Abandoned) throw failure;
      // The program has been cut short, or its memory is full.
      return failure instanceof Thrown ? failure.value : this.values.make(undefined);
    }
  }

  private rethrow(error: unknown): never {
    if (error instanceof Thrown) this.raise(this.values.handleOf(error.value));
    throw error;
  }

  private valueOf(result: VmCallResult<QuickJSHandle>): QuickJSHandle {
    return result.error ? this.raise(result.error) : result.value;
  }

  private raise(error: QuickJSHandle): never {
    const thrown: unknown = this.context.dump(error);
    if (error.alive) error.dispose();
    const { name, message, stack } = Object(thrown) as Record<string, unknown>;
    if (typeof message !== 'string') throw new GuestError(`${JSON.stringify(thrown)} was thrown`, '');
    throw new GuestError(`${String(name)}: ${message}`, String(stack));
  }
}
