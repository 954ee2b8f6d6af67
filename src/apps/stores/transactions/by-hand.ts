// The `txn` steps: one transaction at a time on each node.
import { type Command, nodeCommand, type NodeContext, StepError } from '../../../feature/command.ts';
import { integer } from '../../../feature/fields.ts';
import { requireSystem } from '../../../feature/setting.ts';
import { MILLISECOND } from '../../../sim/time.ts';
import { noSuch } from '../../../text/words.ts';
import { ledgerOf } from './ledger.ts';
import { TRANSACTIONS } from './system.ts';
import type { ClientTransaction } from './transaction.ts';

const VALUE = integer(-1e15, 1e15);

interface StepOutcome {
  readonly id: string;
  readonly outcome: ClientTransaction['outcome'];
  readonly value?: number;
  readonly cause?: string;
  readonly reason?: string;
  /** In milliseconds. */
  readonly latency: number;
}

/** The first member, if none is named. */
function serverNamed({ world }: NodeContext, name: string | undefined): string {
  const { members } = requireSystem(TRANSACTIONS, world.plan);
  if (name !== undefined && !members.includes(name))
    throw new StepError(noSuch('transaction server', name, members));
  return name ?? members[0];
}

function keyOf(context: NodeContext, word: string): string {
  const [, server, name] = /^(?:([^/]+)\/)?([\p{L}\p{N}_.-]{1,64})$/u.exec(word.normalize()) ?? [];
  if (name === undefined)
    throw new StepError(
      `\`${word}\` is not a key. Write NAME or SERVER/NAME. A name has up to 64 letters, digits, _, . or -`,
    );
  return `${serverNamed(context, server)}/${name}`;
}

async function perform(
  { world }: NodeContext,
  transaction: ClientTransaction,
  action: () => Promise<number | void>,
): Promise<StepOutcome> {
  const began = world.sim.now;
  const value = (await action()) ?? undefined;
  const { id, outcome, cause, reason } = transaction;
  return { id, outcome, value, cause, reason, latency: (world.sim.now - began) / MILLISECOND };
}

function open(context: NodeContext): Promise<StepOutcome> {
  const { world, node, args } = context;
  const keysOf = (option: string): string[] =>
    args.list(option).flatMap((list) => list.split(',').map((word) => keyOf(context, word.trim())));
  const declaration = { reads: keysOf('--reads'), writes: keysOf('--writes') };
  const ledger = world.observed(ledgerOf);
  const earlier = ledger.byHand.get(node.name);
  if (earlier?.outcome === 'open')
    throw new StepError(`${earlier.id} is still open: close or abort it first`);
  const transaction = ledger.begin(node, serverNamed(context, args.optional('--at')));
  ledger.byHand.set(node.name, transaction);
  return perform(context, transaction, () => transaction.open(declaration));
}

/** One that has aborted stays the node's own, so that the rest of a script reports this and does nothing. */
function goOn(
  context: NodeContext,
  action: (transaction: ClientTransaction) => Promise<number | void>,
  mayInterrupt = false,
): Promise<StepOutcome> {
  requireSystem(TRANSACTIONS, context.world.plan);
  const transaction = context.world.observed(ledgerOf).byHand.get(context.node.name);
  if (!transaction || transaction.outcome === 'committed')
    throw new StepError('no transaction is open here: begin with `txn open`');
  const { id, awaiting, outcome } = transaction;
  if (outcome === 'open' && awaiting && (!mayInterrupt || awaiting === 'close'))
    throw new StepError(`${id} is still waiting for its \`${awaiting}\``);
  return perform(context, transaction, () => action(transaction));
}

function format({ id, outcome, value, reason }: StepOutcome): string {
  if (outcome === 'open') return value === undefined ? `${id}: ok` : `${id}: ${value}`;
  const words = outcome === 'unknown' ? 'may or may not have committed' : outcome;
  return reason === undefined ? `${id} ${words}` : `${id} ${words} (${reason})`;
}

function step(
  grammar: string,
  summary: string,
  example: string,
  run: (context: NodeContext) => Promise<StepOutcome>,
): Command {
  return nodeCommand({ usage: `txn ${grammar}`, summary, example, run, format });
}

export const byHandCommands = [
  step('open [--at SERVER] [--reads KEYS] [--writes KEYS]', 'begin a transaction', 'alice: txn open', open),
  step('read KEY', 'read an item in the open transaction', 'alice: txn read x', (context) =>
    goOn(context, (transaction) => transaction.read(keyOf(context, context.args.text('KEY')))),
  ),
  step(
    'write KEY VALUE',
    'write a whole number, which others see after the commit',
    'alice: txn write x 5',
    (context) =>
      goOn(context, (transaction) =>
        transaction.write(keyOf(context, context.args.text('KEY')), context.args.read('VALUE', VALUE)!),
      ),
  ),
  step('close', 'commit the open transaction', 'alice: txn close', (context) =>
    goOn(context, (transaction) => transaction.close()),
  ),
  step('abort', 'undo the open transaction', 'alice: txn abort', (context) =>
    goOn(context, (transaction) => transaction.abort(), true),
  ),
];
