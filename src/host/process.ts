import type { Scope } from '../sim/scope.ts';
import type { Kernel } from '../stack/kernel.ts';
import { textOf } from './calls/arguments.ts';
import { diskCalls } from './calls/disk.ts';
import { frameCalls } from './calls/frames.ts';
import { packetCalls } from './calls/packets.ts';
import { streamCalls } from './calls/streams.ts';
import { timeCalls } from './calls/time.ts';
import { MESSAGE, PROGRAM_EMITTED, PROGRAM_FAILED, PROGRAM_LOGGED, theProgram } from './events.ts';
import { pack, unpack } from './guest/data.ts';
import { describeThrown, HostError } from './guest/errors.ts';
import { type Program, startGuest } from './guest/start.ts';
import { type Guest, type Handle, OUTSIDE, type ProcessCalls, type System } from './guest/system.ts';
import type { Machine } from './machine.ts';
import { Mailbox } from './mailbox.ts';
import { blameRejectionsOn } from './rejections.ts';

const LONGEST_LOG_LINE = 2000;

/** Starts a program's code on its system calls. The settings are packed. */
type Start = (system: System, settings: string) => Guest;

/** How a program's code is run: natively, or in a sandbox that takes real time to make and ends with the scope. */
export type Launcher = (scope: Scope) => Start | Promise<Start>;

export function native(program: Program): Launcher {
  return () => (system, settings) => startGuest(system, program, settings);
}

interface Call {
  resolve(value: unknown): void;
  reject(error: HostError): void;
}

/** The handle of a process's first event. */
const LAUNCH: Handle = -1;

/** The first line of a stack trace that is in a file. */
function placeIn(stack: string): string {
  const place = /([^\s/\\()]+:\d+:\d+)\)?$/m.exec(stack)?.[1];
  return place === undefined ? '' : ` (at ${place})`;
}

/** One run of a program on a machine, as the outside sees it. */
export class Process {
  readonly scope: Scope;
  /** `running` from when the program's function has returned. */
  state: 'starting' | 'running' | 'stopped' = 'starting';
  private readonly kernel: Kernel;
  private readonly mailbox: Mailbox;
  private readonly calls = new Map<number, Call>();
  /** The calls that came before the program had its methods. */
  private readonly early: unknown[][] = [];
  private lastCall = 0;
  private guest: Guest | undefined;
  private readonly blame = (error: unknown): void => this.fail(...describeThrown(error));

  constructor(
    readonly machine: Machine,
    owner: Scope,
    readonly name: string,
    launcher: Launcher,
    private readonly settings?: unknown,
  ) {
    this.kernel = machine.kernel!;
    this.scope = owner.child();
    this.scope.onClose(this.kernel.scope.onClose(() => this.scope.close()));
    this.scope.onClose(() => this.stopped());
    this.mailbox = new Mailbox(machine, this.scope, (handle, values) => this.deliver(handle, values));
    // The launch is the first event, and time stands still for it: a sandbox changes the order of nothing.
    const start = launcher(this.scope);
    const launch: { start?: Start } = {};
    if (start instanceof Promise)
      machine.sim.hold(
        start.then(
          (ready) => (launch.start = ready),
          (error) => (launch.start = failing(error)),
        ),
      );
    else launch.start = start;
    this.mailbox.post(LAUNCH, launch);
  }

  /** Calls one of the program's methods with plain data. Rejects with a HostError, `stopped` if it ends first. */
  call<Result = unknown>(method: string, ...args: unknown[]): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.state === 'stopped') return reject(this.notRunning());
      // The program must share nothing with its caller, but text cannot be changed.
      const copy = args.every((arg) => typeof arg === 'string') ? args : unpack(pack(args));
      const request = [++this.lastCall, method, copy];
      this.calls.set(this.lastCall, { resolve, reject } as Call);
      if (this.state === 'running') this.mailbox.post(OUTSIDE, ...request);
      else this.early.push(request);
    });
  }

  /** Calls a method that only looks, at once, also during a pause. Undefined unless the program is running. */
  inspect<Result = unknown>(method: string, ...args: unknown[]): Result | undefined {
    return this.state === 'running' ? (unpack(this.guest!.inspect(method, pack(args))) as Result) : undefined;
  }

  stop(): void {
    this.scope.close();
  }

  /** Reports the program's fault, which fails the run, and ends it. */
  fail(message: string, stack = ''): void {
    if (this.state === 'stopped') return;
    this.kernel.emit(PROGRAM_FAILED, {
      program: this.name,
      message: message.slice(0, LONGEST_LOG_LINE) + placeIn(stack),
    });
    this.stop();
  }

  private deliver(handle: Handle, values: readonly unknown[]): void {
    this.machine.sim.yieldToPromises();
    blameRejectionsOn(this.blame, this.machine.sim);
    try {
      if (handle === LAUNCH)
        this.guest = (values[0] as { start: Start }).start(this.system(), pack(this.settings));
      else this.guest!.deliver(handle, values);
    } catch (error) {
      this.blame(error);
    }
  }

  private system(): System {
    const { mailbox, kernel } = this;
    const addressed = this.machine.addressedBy(this.name);
    // Spreading would give each process's calls a hidden class of their own, which slows every call.
    return Object.assign(
      Object.assign(this.processCalls(), timeCalls(mailbox), diskCalls(mailbox)),
      packetCalls(mailbox, kernel, addressed),
      frameCalls(mailbox, kernel),
      streamCalls(mailbox, kernel, addressed),
    );
  }

  private processCalls(): ProcessCalls {
    const { kernel, machine, scope, name: program } = this;
    const life = machine.nextLife(program);
    return {
      identity: () => ({
        node: machine.name,
        life,
        seed: `${machine.sim.seed}/program/${machine.name}/${program}/${life}`,
      }),
      started: () => {
        if (this.state !== 'starting') return;
        this.state = 'running';
        for (const request of this.early.splice(0)) this.mailbox.post(OUTSIDE, ...request);
      },
      fail: (message, stack) => this.fail(message, stack),
      answer: (id, text, code) => this.answer(id, text, code),
      close: (handle) => this.mailbox.close(handle),
      log(text) {
        if (scope.open)
          kernel.emit(PROGRAM_LOGGED, {
            program,
            text: textOf('a log line', text).slice(0, LONGEST_LOG_LINE),
          });
      },
      emit(name, packed) {
        if (scope.open)
          kernel.emit(PROGRAM_EMITTED, { program, name: textOf("an event's name", name), packed });
      },
      noteMessage(sent, peer, type, id, packed) {
        if (scope.open) kernel.emit(MESSAGE, { program, sent, peer, type, id, packed });
      },
    };
  }

  /** The caller goes on in an event of its own, after the program has done all that it does now. */
  private answer(id: number, text: string, code: string | undefined): void {
    const call = this.calls.get(id);
    if (!call) return;
    const value = code === undefined ? unpack(text) : undefined;
    this.calls.delete(id);
    this.settleSoon(() =>
      code === undefined ? call.resolve(value) : call.reject(new HostError(code, text)),
    );
  }

  private settleSoon(settle: () => void): void {
    const { sim } = this.machine;
    sim.after(0, () => {
      sim.yieldToPromises();
      settle();
    });
  }

  private stopped(): void {
    this.state = 'stopped';
    for (const call of this.calls.values()) this.settleSoon(() => call.reject(this.notRunning()));
    this.calls.clear();
  }

  private notRunning(): HostError {
    return new HostError('stopped', `${theProgram(this.name)} has stopped on ${this.machine.name}`);
  }
}

/** A launch that failed, such as a file that does not compile, is the program's first fault. */
function failing(error: unknown): Start {
  return () => {
    throw error;
  };
}
