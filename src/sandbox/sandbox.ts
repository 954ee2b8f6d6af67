// A user's program, behind the same system calls as a native one, and within its budget.
/* oxlint-disable no-restricted-globals -- the real clock only ever ends a program that is stuck */
import { decodeDns, encodeDns } from '../host/dns.ts';
import { HostError } from '../host/guest/errors.ts';
import type { Guest, Handle, Payload, System } from '../host/guest/system.ts';
import { byteLength, toBytes, toText } from '../host/guest/text.ts';
import type { Machine } from '../host/machine.ts';
import type { Scope } from '../sim/scope.ts';
import { MEBIBYTE } from '../text/files.ts';
import { messageOf } from '../text/words.ts';
import { Budget, MEMORY_BYTES, type Resource } from './budget.ts';
import type { CompiledProgram } from './compile.ts';
import { type Engine, GuestError, STEPS_PER_CHECK, type Wall } from './engine.ts';
import { ownFrames } from './places.ts';

export type Call = (...args: never[]) => unknown;

/** Work that QuickJS cannot do, or only slowly. */
const SERVICES = { toBytes, toText, encodeDns, decodeDns };

const CHARGES: Partial<Record<string, Resource>> = {
  udpSend: 'packets',
  rawSend: 'packets',
  frameSend: 'packets',
  tcpConnect: 'packets',
  tcpWrite: 'packets',
  resolve: 'packets',
  log: 'lines',
};

const OUT_OF_MEMORY = `it passed its budget of ${MEMORY_BYTES / MEBIBYTE} MiB of memory`;

/** QuickJS gives it no code, and its class depends on where it struck: in `JSON.parse`, it is a SyntaxError. */
const STACK_OVERFLOW = /^(Internal|Syntax)Error: stack overflow$/;
const TOO_DEEP =
  'stack overflow: its functions called one another more than about 700 deep. Look for a recursion with no end, or use a loop';

function plainly(message: string): string {
  return STACK_OVERFLOW.test(message) ? TOO_DEEP : message;
}

/** One step, such as a sort, can be long, so an endless loop of them is ended by the real clock. */
const LONGEST_TURN_MS = 30_000;
const STUCK = `it computed for ${LONGEST_TURN_MS / 1000} s of real time without a pause: is there an endless loop?`;

export interface SandboxOptions {
  readonly program: CompiledProgram;
  readonly machine: Machine;
  /** Whether the budgets for a whole run apply. */
  readonly marked: boolean;
}

export class Sandbox implements Guest, Wall {
  protected readonly budget: Budget;
  protected readonly calls: Map<string, Call>;
  private turnStarted = 0;

  constructor(
    protected readonly engine: Engine,
    private readonly scope: Scope,
    private readonly system: System,
    protected readonly options: SandboxOptions,
    /** What the code inside may call. */
    calls: object = system,
  ) {
    this.budget = new Budget(options.machine, options.marked);
    const fail = (message: unknown, stack: unknown): void => this.fail(String(message), String(stack));
    this.calls = new Map(Object.entries<Call>({ ...calls, ...SERVICES, fail }));
  }

  get ended(): boolean {
    return !this.scope.open;
  }

  start(settings: string): void {
    this.turn(() => {
      this.engine.load(this.options.program, this);
      this.engine.enter('start', Object.keys(this.system), settings);
    });
  }

  deliver(handle: Handle, values: readonly unknown[]): void {
    this.turn(() => this.engine.enter('deliver', handle, ...values));
  }

  inspect(method: string, args: string): string {
    return this.inside(() => this.engine.enter('inspect', method, args));
  }

  stepped(): void {
    const stuck = performance.now() - this.turnStarted > LONGEST_TURN_MS;
    this.enforce(stuck ? STUCK : this.budget.spend('steps', STEPS_PER_CHECK));
  }

  cross(request: unknown[], size: number): unknown {
    const [name, ...args] = request as [string, ...never[]];
    this.charge(name, args, size);
    if (this.ended) throw new HostError('stopped');
    const value = this.calls.get(name)!(...args);
    if (value instanceof Uint8Array) this.enforce(this.budget.spend('bytes', value.length));
    return value;
  }

  protected settle(): void {
    this.engine.enter('settle');
  }

  private charge(name: string, args: readonly unknown[], size: number): void {
    const { budget } = this;
    const resource = CHARGES[name];
    this.enforce(budget.spend('calls', 1) ?? budget.spend('bytes', size));
    if (resource) this.enforce(budget.spend(resource, 1));
    if (name === 'fileTruncate') this.enforce(budget.spendDisk(...(args as [string, number])));
    if (name === 'fileWrite') {
      const [file, data, offset] = args as [string, Payload, number?];
      this.enforce(budget.spendDisk(file, (offset ?? this.system.fileSize(file) ?? 0) + byteLength(data)));
    }
  }

  protected enforce(excess: string | undefined): void {
    if (excess !== undefined && !this.ended) this.fail(excess, this.engine.stack());
  }

  /** Runs code inside, on the real clock's watch. An error that is not the program's spoils the engine. */
  private inside<Result>(action: () => Result): Result {
    this.turnStarted = performance.now();
    try {
      return action();
    } catch (error) {
      if (!(error instanceof GuestError)) this.engine.sound = false;
      throw error;
    }
  }

  /** Does one thing inside, and all that follows from it. */
  protected turn(action: () => void): void {
    if (this.ended) return;
    try {
      this.inside(() => {
        action();
        while (!this.ended && this.engine.runNativeJobs()) this.settle();
      });
      if (this.engine.outOfMemory) this.fail(OUT_OF_MEMORY, '');
    } catch (error) {
      this.fail(messageOf(error), error instanceof GuestError ? error.guestStack : '');
    }
  }

  private fail(message: string, stack: string): void {
    if (this.ended) return;
    this.system.fail(
      this.engine.outOfMemory ? OUT_OF_MEMORY : plainly(message),
      ownFrames(stack, this.options.program),
    );
  }
}
