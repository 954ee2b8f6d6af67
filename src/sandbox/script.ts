// A script that was written for Node, in the sandbox.
import type { Handle } from '../host/guest/system.ts';
import { Lines, LONGEST_ERROR_LINE, LONGEST_OUTPUT_LINE, STDIN, type StdioSystem } from '../host/stdio.ts';
import type { Scope } from '../sim/scope.ts';
import type { Engine } from './engine.ts';
import { unpackBatch } from './node/batch.ts';
import { Sandbox, type SandboxOptions } from './sandbox.ts';
import { scriptCalls } from './script-calls.ts';

export class Script extends Sandbox {
  private readonly output = new Lines(LONGEST_OUTPUT_LINE);
  private readonly errors = new Lines(LONGEST_ERROR_LINE);
  /** Its timers, from the script's own IDs and back. */
  private readonly handles = new Map<string, Handle>();
  private readonly ids = new Map<Handle, string>();

  constructor(
    engine: Engine,
    scope: Scope,
    private readonly stdio: StdioSystem,
    options: SandboxOptions,
  ) {
    super(engine, scope, stdio, options, scriptCalls(stdio));
    this.calls.set('hear', (text: string) => this.hear(text));
  }

  override start(settings: string): void {
    this.turn(() => {
      this.engine.load(this.options.program, this);
      this.hear(this.engine.enter('start', settings));
    });
  }

  override deliver(handle: Handle, [line]: readonly unknown[]): void {
    const id = this.ids.get(handle);
    if (id !== undefined) this.forget(id, handle);
    this.turn(() => this.hear(this.engine.enter('deliver', handle === STDIN ? line : Number(id))));
  }

  protected override settle(): void {
    this.hear(this.engine.enter('settle'));
  }

  private hear(text: string): void {
    if (text === '') return;
    const { timers, output, errors } = unpackBatch(text);
    const { budget, stdio } = this;
    for (const line of errors ? this.errors.add(errors) : []) stdio.printError(line);
    for (const word of timers ? timers.split(' ') : []) if (word !== '') this.setTimer(word);
    this.enforce(budget.spend('bytes', text.length));
    for (const line of output ? this.output.add(output) : []) {
      this.enforce(budget.spend('packets', 1));
      if (!this.ended) stdio.print(line);
    }
  }

  private setTimer(word: string): void {
    const [id, delay] = word.split('=');
    const old = this.handles.get(id);
    this.enforce(this.budget.spend('calls', 1));
    if (old !== undefined) {
      this.stdio.close(old);
      this.forget(id, old);
    }
    if (delay === undefined || this.ended) return;
    const handle = this.stdio.timer(Number(delay));
    this.handles.set(id, handle);
    this.ids.set(handle, id);
  }

  private forget(id: string, handle: Handle): void {
    this.handles.delete(id);
    this.ids.delete(handle);
  }
}
