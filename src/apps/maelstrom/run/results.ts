// A test's verdict and figures, as Maelstrom's doc/results.md defines them. All of it is plain data.
import { succeeded } from '../../../check/history.ts';
import type { World } from '../../../feature/world.ts';
import { groupBy } from '../../../sim/group-by.ts';
import { counted } from '../../../text/words.ts';
import { formatShare, type Latency, summarizeLatency } from '../../workload/report.ts';
import { errorName } from '../protocol.ts';
import { isNative } from '../system.ts';
import { describeFailure } from '../workloads/describe.ts';
import { echo } from '../workloads/echo.ts';
import type { Finding, Operation, Workload } from '../workloads/workload.ts';
import { cluster } from './cluster.ts';
import type { JournalEntry, Traffic } from './journal.ts';
import { currentTest, type Test } from './test.ts';

export interface Counts {
  readonly count: number;
  readonly ok: number;
  readonly failed: number;
  readonly unknown: number;
  /** Of those that were ok. */
  readonly latency: Latency | undefined;
}

export interface MessageCounts extends Traffic {
  readonly perOperation: number;
}

/** How a history is judged. */
interface Standard {
  /** The share of operations that must be ok. */
  readonly availability: number;
  /** Whether what Maelstrom lets pass is only a warning. */
  readonly lenient: boolean;
}

export interface Results extends Omit<Finding, 'tolerated'> {
  /** The faults that did not count, since Maelstrom lets them pass. */
  readonly warnings: readonly Pick<Finding, 'reason' | 'counterexample'>[];
  readonly workload: string;
  /** The nodes' IDs. */
  readonly nodes: readonly string[];
  readonly seed: number;
  /** False if the nodes were real processes. */
  readonly repeatable: boolean;
  readonly operations: Counts;
  /** The same for each kind of operation. */
  readonly functions: Readonly<Record<string, Counts>>;
  /** How many operations ended with each error. */
  readonly errors: Readonly<Record<string, number>>;
  /** The share of operations that were ok, from 0 to 1. */
  readonly availability: number;
  readonly messages: {
    readonly all: MessageCounts;
    readonly clients: MessageCounts;
    readonly servers: MessageCounts;
  };
}

/** All that a page needs besides the results. */
export interface TestRecord {
  readonly history: readonly Operation[];
  /** The first 10,000. */
  readonly messages: readonly JournalEntry[];
}

export function recordOf(world: World): TestRecord {
  const history = world.observed(currentTest).test?.history ?? [];
  return { history, messages: world.observed(cluster).journal?.entries ?? [] };
}

export function countsOf(operations: readonly Operation[]): Counts {
  const ok = operations.filter(succeeded);
  const failed = operations.filter(({ outcome }) => outcome === 'failed').length;
  const latency = summarizeLatency(ok.map(({ start, end }) => end! - start));
  return {
    count: operations.length,
    ok: ok.length,
    failed,
    unknown: operations.length - ok.length - failed,
    latency,
  };
}

function tabulate<Value>(
  operations: readonly Operation[],
  keyOf: (operation: Operation) => string,
  valueOf: (group: Operation[]) => Value,
): Record<string, Value> {
  const groups = [...groupBy(operations, keyOf)].sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(groups.map(([key, group]) => [key, valueOf(group)]));
}

function errorOf({ error }: Operation): string {
  return error!.code === undefined ? 'malformed-reply' : (errorName(error!.code) ?? `error ${error!.code}`);
}

function invalid(text: string): Finding {
  const [reason, ...counterexample] = text.split('\n');
  return { verdict: 'invalid', reason, counterexample };
}

function isMalformed({ error }: Operation): boolean {
  return error !== undefined && error.code === undefined;
}

function malformedReplies(operations: readonly Operation[]): Finding | undefined {
  const malformed = operations.filter(isMalformed);
  if (malformed.length === 0) return undefined;
  const [{ node, error }] = malformed;
  const count = counted(malformed.length, 'reply was', 'replies were');
  return invalid(`${count} malformed. The first is from ${node}, and ${error!.text}`);
}

/** As in Maelstrom, each kind of operation must work at least once. */
function unservedKinds(history: readonly Operation[], { answers = [] }: Workload): Finding[] {
  if (history.length === 0)
    return [{ verdict: 'unknown', reason: 'there was no operation', tolerated: true }];
  const isServed = ({ outcome, error }: Operation): boolean =>
    outcome === 'ok' || answers.includes(error?.code ?? -1);
  const kinds = [...groupBy(history, ({ f }) => f).values()];
  const isIdle = !history.some(succeeded);
  return kinds
    .filter((operations) => isIdle || !operations.some(isServed))
    .map((operations) => {
      const [first] = operations;
      return (
        malformedReplies(operations) ?? invalid(`no \`${first.f}\` succeeded\n${describeFailure(first)}`)
      );
    });
}

function unavailability(
  history: readonly Operation[],
  availability: number,
  wanted: number,
): Finding | undefined {
  if (availability >= wanted) return undefined;
  const first = history.find((operation) => !succeeded(operation))!;
  const reason = `${formatShare(availability)} of the operations were ok, and ${formatShare(wanted)} had to be`;
  return invalid(`${reason}\n${describeFailure(first)}`);
}

function messageCounts(world: World, operations: number): Results['messages'] {
  const { clients, servers } = world.observed(cluster).journal!;
  const all = { sent: clients.sent + servers.sent, received: clients.received + servers.received };
  const counts = (traffic: Traffic): MessageCounts => ({
    ...traffic,
    perOperation: operations === 0 ? 0 : traffic.sent / operations,
  });
  return { all: counts(all), clients: counts(clients), servers: counts(servers) };
}

export function resultsOf(world: World, { workload, run, history }: Test, standard: Standard): Results {
  const { directory, failures } = world.observed(cluster);
  const operations = countsOf(history);
  const availability = history.length === 0 ? 1 : operations.ok / history.length;
  const checked = run.check(history);
  const malformed = malformedReplies(history);
  // Causes come before what follows from them.
  const findings = [
    ...failures.slice(0, 1).map(invalid),
    // Maelstrom takes such an operation to be in doubt, which only its check of `echo` minds.
    malformed && { ...malformed, tolerated: workload !== echo },
    ...unservedKinds(history, workload),
    checked,
    unavailability(history, availability, standard.availability),
  ].filter((finding) => finding !== undefined);
  const isWarning = ({ tolerated = false }: Finding): boolean => standard.lenient && tolerated;
  const first = (verdict: Finding['verdict']): Finding | undefined =>
    findings.find((each) => each.verdict === verdict && !isWarning(each));
  const { verdict = 'valid', reason, counterexample } = first('invalid') ?? first('unknown') ?? {};
  return {
    verdict,
    ...(reason !== undefined && { reason }),
    ...(counterexample && { counterexample }),
    warnings: findings
      .filter((each) => isWarning(each) && each.reason !== reason)
      .map((each) => ({ reason: each.reason, counterexample: each.counterexample })),
    figures: checked.figures,
    workload: workload.name,
    nodes: directory.ids,
    seed: world.sim.seed,
    repeatable: !isNative(world.plan),
    operations,
    functions: tabulate(history, ({ f }) => f, countsOf),
    errors: tabulate(
      history.filter(({ error }) => error),
      errorOf,
      (group) => group.length,
    ),
    availability,
    messages: messageCounts(world, history.length),
  };
}
