// One request at a time, typed on a node. Each goes into the history, as a workload's do.
import type { Outcome } from '../../../check/history.ts';
import { nodeCommand, type NodeContext, StepError } from '../../../feature/command.ts';
import { MILLISECOND } from '../../../sim/time.ts';
import { noSuch } from '../../../text/words.ts';
import { type KvRequest, sessionsOf } from './sessions.ts';
import { chosenStore } from './store.ts';

interface RequestResult {
  readonly outcome: Outcome;
  /** What a get found: null for nothing. */
  readonly value?: string | null;
  /** In place of `value`, when there are several. */
  readonly siblings?: readonly string[];
  readonly error?: string;
  /** In milliseconds. */
  readonly latency: number;
}

async function request(context: NodeContext, asked: Omit<KvRequest, 'key'>): Promise<RequestResult> {
  const { world, node, args } = context;
  const store = chosenStore(context);
  const { members } = store.deploy(world.plan)!;
  if (asked.replica !== undefined && !members.includes(asked.replica))
    throw new StepError(noSuch('replica', asked.replica, members));
  const session = sessionsOf(world, store).take(node);
  const began = world.sim.now;
  const { outcome, found, error } = await session
    .perform({ ...asked, key: args.text('KEY') })
    .finally(() => (session.taken = false));
  const values = found === undefined ? undefined : [...new Set([found ?? []].flat())];
  const read = values && (values.length > 1 ? { siblings: values } : { value: values[0] ?? null });
  return { outcome, ...read, error, latency: (world.sim.now - began) / MILLISECOND };
}

function format({ outcome, value, siblings, error }: RequestResult): string {
  if (outcome !== 'ok') return `${outcome}: ${error ?? 'the key holds another value'}`;
  if (siblings) return `siblings: ${siblings.join(', ')}`;
  return value === undefined ? 'ok' : (value ?? '(nothing)');
}

export const requestCommands = [
  nodeCommand({
    usage: 'put KEY VALUE [--store NAME]',
    summary: 'write to the key-value store',
    example: 'alice: put x 1',
    run: (context) => request(context, { kind: 'write', value: context.args.text('VALUE') }),
    format,
  }),
  nodeCommand({
    usage: 'get KEY [--from REPLICA] [--store NAME]',
    summary: 'read from the key-value store, or from one of its replicas',
    example: 'bob: get x',
    run: (context) => request(context, { kind: 'read', replica: context.args.optional('--from') }),
    format,
  }),
  nodeCommand({
    usage: 'cas KEY EXPECTED VALUE [--store NAME]',
    summary: 'write only if the key holds what is expected, in a store that can',
    example: 'bob: cas x 1 2',
    run: (context) =>
      request(context, {
        kind: 'cas',
        expected: context.args.text('EXPECTED') || null,
        value: context.args.text('VALUE'),
      }),
    format,
  }),
];
