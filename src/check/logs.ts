// Append-only logs, as Kafka has. Each key is a log, whose offsets grow but may have gaps.
import { groupBy } from '../sim/group-by.ts';
import type { Nanos } from '../sim/time.ts';
import { type Anomaly, type Findings, findingsOf, keyName, shown, type Witness } from './anomaly.ts';
import { deadlineOf, type Span, succeeded, type Value } from './history.ts';
import { NOTHING_SUCCEEDED } from './verdict.ts';

interface Timed extends Span {
  readonly client: string;
  readonly key: string;
  readonly start?: Nanos;
  readonly end?: Nanos;
}

interface Send extends Timed {
  readonly kind: 'send';
  /** No other send to this key has it. */
  readonly message: Value;
  /** Where it went, if the send succeeded. */
  readonly offset?: number;
}

/** A poll of several keys is one of these for each. */
interface Poll extends Timed {
  readonly kind: 'poll';
  readonly from: number;
  readonly entries: readonly (readonly [offset: number, message: Value])[];
}

export type LogOperation = Send | Poll;

/** The gravest come first. The names are Jepsen's. */
const MEANINGS = {
  'garbage-read': 'a poll returned a message that nobody had sent',
  'inconsistent-offsets': 'two messages have the same offset',
  duplicate: 'a message that was sent once has two offsets',
  G1a: 'a poll returned a message whose send had failed',
  'lost-write': 'an acknowledged message was never polled, though polls got that far',
  'int-nonmonotonic-poll': 'the offsets in one poll do not increase',
  'nonmonotonic-poll': 'a poll went back before the offset that it asked for',
  'int-poll-skip': 'a poll left out a message between two that it returned',
  'poll-skip': 'a poll left out the first message that it asked for',
  'nonmonotonic-send': "a client's later message has an earlier offset",
  unseen: 'an acknowledged message was never polled',
} as const;

type Note = (name: keyof typeof MEANINGS, operations: readonly LogOperation[], explain: () => string) => void;

/** An operation's word that a message is at an offset. */
interface Claim {
  readonly offset: number;
  readonly message: Value;
  readonly by: LogOperation;
}

function claimsOf(by: LogOperation): Claim[] {
  if (!succeeded(by)) return [];
  if (by.kind === 'send') return [{ offset: by.offset!, message: by.message, by }];
  return by.entries.map(([offset, message]) => ({ offset, message, by }));
}

function placed({ offset, message }: Omit<Claim, 'by'>): string {
  return `${shown(message)} at offset ${offset}`;
}

function describe(operation: LogOperation): string {
  const log = keyName(operation.key);
  if (operation.kind === 'poll') {
    const offsets = shown(operation.entries.map(([offset]) => offset));
    const messages = shown(operation.entries.map(([, message]) => message));
    return `polled ${log} from offset ${operation.from}, and got ${messages} at offsets ${offsets}`;
  }
  const results = {
    ok: `and got offset ${operation.offset}`,
    failed: 'and failed',
    unknown: 'with no answer',
  };
  return `sent ${shown(operation.message)} to ${log}, ${results[operation.outcome]}`;
}

/** Returns the first claim to each offset, in the order of the log. */
function checkClaims(claims: readonly Claim[], note: Note): Claim[] {
  const atOffset = new Map<number, Claim>();
  const ofMessage = new Map<Value, Claim>();
  for (const claim of claims) {
    const { offset, message, by } = claim;
    if (!atOffset.has(offset)) atOffset.set(offset, claim);
    if (!ofMessage.has(message)) ofMessage.set(message, claim);
    const [rival, twin] = [atOffset.get(offset)!, ofMessage.get(message)!];
    if (rival.message !== message) {
      const explain = (): string =>
        `offset ${offset} holds both ${shown(rival.message)} and ${shown(message)}`;
      note('inconsistent-offsets', [rival.by, by], explain);
    }
    if (twin.offset !== offset)
      note('duplicate', [twin.by, by], () => `${shown(message)} is at offsets ${twin.offset} and ${offset}`);
  }
  return [...atOffset.values()].sort((a, b) => a.offset - b.offset);
}

function checkDelivery(sends: readonly Send[], polled: readonly Claim[], note: Note): void {
  const sendOf = new Map(sends.map((send) => [send.message, send]));
  for (const { message, by } of polled) {
    const send = sendOf.get(message);
    if (!send || send.invoked > deadlineOf(by))
      note('garbage-read', [by], () => `no client had sent ${shown(message)} to this log`);
    else if (send.outcome === 'failed')
      note('G1a', [send, by], () => `the error said that ${shown(message)} was certainly not stored`);
  }
  const seen = new Set(polled.map(({ message }) => message));
  const furthest = polled.reduce((a, b) => (b.offset > a.offset ? b : a), polled[0]) as Claim | undefined;
  for (const claim of sends.flatMap(claimsOf).filter(({ message }) => !seen.has(message))) {
    if (furthest && furthest.offset >= claim.offset) {
      const explain = (): string =>
        `polls reached offset ${furthest.offset}, but none returned ${placed(claim)}`;
      note('lost-write', [claim.by, furthest.by], explain);
    } else note('unseen', [claim.by], () => `no poll returned ${placed(claim)}, not even the last ones`);
  }
}

/** The first entry of the log at or after an offset. */
function firstFrom(log: readonly Claim[], offset: number): Claim | undefined {
  let [low, high] = [0, log.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (log[middle].offset < offset) low = middle + 1;
    else high = middle;
  }
  return log[low];
}

function checkPoll(poll: Poll, log: readonly Claim[], note: Note): void {
  let next = poll.from;
  for (const [index, [offset]] of poll.entries.entries()) {
    const within = index === 0 ? '' : 'int-';
    const due = firstFrom(log, next);
    if (offset < next)
      note(`${within}nonmonotonic-poll`, [poll], () => `offset ${offset} came where ${next} or more was due`);
    else if (due && due.offset < offset)
      note(
        `${within}poll-skip`,
        [due.by, poll],
        () => `the poll went on to offset ${offset} without ${placed(due)}`,
      );
    next = offset + 1;
  }
}

function checkSends(sends: readonly Send[], note: Note): void {
  for (const own of groupBy(sends.filter(succeeded), ({ client }) => client).values()) {
    for (let index = 1; index < own.length; index++) {
      const [first, second] = [own[index - 1], own[index]];
      if (second.offset! < first.offset!)
        note(
          'nonmonotonic-send',
          [first, second],
          () => `offset ${second.offset} was given after ${first.offset}`,
        );
    }
  }
}

function witnessOf(operation: LogOperation, index: number): Witness {
  const { client, start, end } = operation;
  return { id: `${index + 1}.`, client, text: describe(operation), start, end };
}

/** The history is in the order of invocation, and ends with polls that had time to read each log to its end. */
export function checkLogs(history: readonly LogOperation[]): Findings {
  if (!history.some((operation) => operation.kind === 'send' && succeeded(operation)))
    return history.some(succeeded) ? { verdict: 'unknown', reason: 'no send succeeded' } : NOTHING_SUCCEEDED;
  const found = new Map<string, Anomaly>();
  const note: Note = (name, operations, explain) => {
    if (found.has(name)) return;
    const witnesses = [...new Set(operations)].map(witnessOf);
    found.set(name, { name, meaning: MEANINGS[name], witnesses, explanation: [explain()] });
  };
  for (const operations of groupBy(history, ({ key }) => key).values()) {
    const sends = operations.filter((operation) => operation.kind === 'send');
    const polls = operations.filter((operation) => operation.kind === 'poll').filter(succeeded);
    const log = checkClaims(operations.flatMap(claimsOf), note);
    checkDelivery(sends, polls.flatMap(claimsOf), note);
    for (const poll of polls) checkPoll(poll, log, note);
    checkSends(sends, note);
  }
  return findingsOf(Object.keys(MEANINGS).flatMap((name) => found.get(name) ?? []));
}
