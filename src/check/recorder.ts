import type { Nanos } from '../sim/time.ts';
import type { History, Operation, Outcome, Request, Value } from './history.ts';

type Draft = { -readonly [Field in keyof Operation]: Operation[Field] };

/** An operation under way. The first outcome given is the one that counts. */
export interface Pending {
  /** A read passes what it returned: nothing, one value, or its siblings. */
  ok(result?: Value | readonly Value[]): void;
  /** Only when it certainly had no effect, as for a `cas` that found another value. */
  failed(): void;
  /** A timeout, a broken connection, or any error that leaves the effect in doubt. */
  unknown(): void;
}

/** Writes down what clients ask and what they are told. */
export class Recorder {
  private readonly operations: Draft[] = [];
  private readonly latest = new Map<string, Draft>();
  private events = 0;

  /** `now` gives true virtual time, never a host's own clock. */
  constructor(private readonly now: () => Nanos | undefined = () => undefined) {}

  /** Operations that are still open appear with an unknown outcome. */
  get history(): History {
    return this.operations;
  }

  /** One that the client left open, as when it crashed, stays unknown. */
  invoke(client: string, request: Request, line?: number): Pending {
    const operation: Draft = {
      client,
      kind: request.kind,
      key: request.key,
      value: request.value,
      expected: request.expected,
      siblings: undefined,
      final: request.final,
      outcome: 'unknown',
      invoked: this.events++,
      completed: undefined,
      start: this.now(),
      end: undefined,
      line,
    };
    this.operations.push(operation);
    this.latest.set(client, operation);
    return {
      ok: (result) => this.complete(operation, 'ok', result),
      failed: () => this.complete(operation, 'failed'),
      unknown: () => this.complete(operation, 'unknown'),
    };
  }

  private complete(operation: Draft, outcome: Outcome, result: Value | readonly Value[] = null): void {
    if (operation.completed !== undefined) return;
    if (this.latest.get(operation.client) !== operation) {
      if (outcome === 'unknown') return;
      throw new Error(
        `client ${operation.client} ran two operations at once. Give each its own client name.`,
      );
    }
    operation.outcome = outcome;
    operation.completed = this.events++;
    operation.end = this.now();
    if (operation.kind !== 'read' || outcome !== 'ok') return;
    const values = typeof result === 'object' && result !== null ? [...new Set(result)] : [result];
    if (values.length > 1) operation.siblings = values;
    else operation.value = values[0] ?? null;
  }
}
