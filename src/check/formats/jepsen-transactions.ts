// Jepsen's transactions, such as `[[:r 3 [1 2]] [:append 3 4]]`. Maelstrom's nodes write them the same way.
import type { Outcome, Value } from '../history.ts';
import { type Datatype, type Step, type Transaction, WRITE_OF } from '../isolation/history.ts';
import { untagged } from './edn.ts';
import { BadLine, nameOf, valueOf } from './event.ts';
import { JEPSEN_FILES, jepsenFormats, lookUp, TYPES } from './jepsen.ts';
import { readEvents, readHistoryText } from './lines.ts';

const FUNCTIONS = { r: 'read', w: 'write', append: 'append' } as const;

/** The one client of a history that names none, as in Elle's paper. */
const UNNAMED = '-';

interface Event {
  readonly client: string;
  readonly type: Outcome | 'invoke';
  /** Read only if they are needed, since a transaction that failed may have an error in their place. */
  readonly steps: () => Step[];
}

function resultOf(value: unknown, datatype: Datatype): Value | Value[] {
  if (datatype === 'rw-register' && Array.isArray(value))
    throw new BadLine('a read of a register returns one value. For lists, use --model list-append.');
  if (datatype === 'rw-register' || value === null) return valueOf('value', value);
  if (Array.isArray(value)) return value.map((element) => valueOf('value', element));
  throw new BadLine('a read of a list returns a list. For registers, use --model rw-register.');
}

function stepOf(item: unknown, datatype: Datatype): Step {
  if (!Array.isArray(item) || item.length < 2 || item.length > 3)
    throw new BadLine('each step of a transaction is a function, a key and a value, as in [:r 3 nil]');
  const [f, name, value = null] = item as unknown[];
  const kind = lookUp('function', f, FUNCTIONS);
  const key = Array.isArray(name) ? JSON.stringify(name) : nameOf('key', untagged(name));
  if (kind === 'read') return { kind, key, value: resultOf(value, datatype) };
  if (kind !== WRITE_OF[datatype])
    throw new BadLine(`this ${kind} needs --model ${kind === 'append' ? 'list-append' : 'rw-register'}`);
  if (value === null) throw new BadLine(`this ${kind} has no value`);
  return { kind, key, value: valueOf('value', value) };
}

function stepsOf(value: unknown, datatype: Datatype): Step[] {
  if (Array.isArray(value)) return value.map((item) => stepOf(item, datatype));
  throw new BadLine(
    '`value` must be a list of steps, as in [[:r 3 nil]]. For single operations, use --model register.',
  );
}

/** Pairs each completion with its client's open invocation. */
class Replay {
  readonly history: Transaction[] = [];
  private readonly open = new Map<string, number>();
  private readonly lastCompleted = new Map<string, number>();
  private events = 0;

  add({ client, type, steps }: Event, line: number): void {
    const now = ++this.events;
    if (type === 'invoke') {
      if (client === UNNAMED && this.open.has(client))
        throw new BadLine('transactions that overlap need a `process` each');
      this.open.set(client, this.history.length);
      this.history.push({ client, steps: steps(), outcome: 'unknown', invoked: now, line });
      return;
    }
    const index = this.open.get(client) ?? this.history.length;
    const request = this.history.at(index);
    this.history[index] = {
      client,
      steps: request && type !== 'ok' ? request.steps : steps(),
      outcome: type,
      // Elle takes completions alone too. All that is known then is the order of each client's own.
      invoked: request?.invoked ?? (this.lastCompleted.get(client) ?? 0) + 0.5,
      completed: now,
      line,
    };
    this.open.delete(client);
    this.lastCompleted.set(client, now);
  }
}

export function parseTransactions(text: string, file: string, datatype: Datatype): Transaction[] {
  const replay = new Replay();
  const formats = jepsenFormats((fields): Event[] => [
    {
      client: nameOf('process', fields.process ?? UNNAMED),
      type: lookUp('type', fields.type, TYPES),
      steps: () => stepsOf(fields.value, datatype),
    },
  ]);
  readEvents(text, file, { formats, expected: JEPSEN_FILES }, (event, line) => replay.add(event, line));
  return replay.history;
}

export function readTransactions(file: string, datatype: Datatype): Transaction[] {
  return parseTransactions(readHistoryText(file), file, datatype);
}
