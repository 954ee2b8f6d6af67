import type { OrOwn } from '../../../feature/app.ts';
import { labCommand, nodeCommand } from '../../../feature/command.ts';
import type { Feature, Mark, Marks } from '../../../feature/feature.ts';
import { requireSystem } from '../../../feature/setting.ts';
import type { LiveNode, World } from '../../../feature/world.ts';
import { bankCommand } from './bank.ts';
import { byHandCommands } from './by-hand.ts';
import { checkCommand } from './check.ts';
import { compareSchemes } from './compare.ts';
import { ledgerOf } from './ledger.ts';
import type { ShareStatus } from './server/participant.ts';
import { TRANSACTIONS, transactionsApp } from './system.ts';

/** A server is marked with the first of these that any of its transactions is in. */
const STATES = ['blocked', 'prepared', 'waiting', 'working'] as const;

function sharesOn(node: LiveNode): ShareStatus[] {
  if (transactionsApp.builtInMissingOn(node)) return [];
  return transactionsApp.on(node)!.inspect<ShareStatus[]>('status') ?? [];
}

function marks(world: World): Marks {
  const nodes = new Map<string, Mark>();
  for (const { id, client } of world.observed(ledgerOf).open)
    nodes.set(client.node, { label: id, group: 'client' });
  for (const name of requireSystem(TRANSACTIONS, world.plan).members) {
    const shares = sharesOn(world.node(name));
    const state = STATES.find((each) => shares.some((share) => share.state === each)) ?? 'server';
    nodes.set(name, { label: state, group: state });
  }
  return { nodes };
}

const showCommands = [
  labCommand({
    usage: 'show transactions',
    summary: 'the open transactions, and the answer that each client is waiting for',
    run({ world }) {
      requireSystem(TRANSACTIONS, world.plan);
      return world.observed(ledgerOf).open.map(({ id, client, coordinator, operations, awaiting }) => ({
        id,
        client: client.node,
        coordinator,
        operations: operations.length,
        awaiting: awaiting ?? null,
      }));
    },
  }),
  nodeCommand({
    usage: 'show txn',
    summary: "this server's share of each transaction: its state, its items, and whom it waits for",
    unavailable: transactionsApp.missingOn,
    run: ({ node }): OrOwn<ShareStatus[]> => transactionsApp.on(node)!.inspect<object>('status') ?? [],
  }),
  nodeCommand({
    usage: 'show txn items',
    summary: "this server's committed items",
    unavailable: transactionsApp.builtInMissingOn,
    run: ({ node }) => transactionsApp.on(node)!.inspect<object[]>('items') ?? [],
  }),
];

export const transactions: Feature = {
  name: 'transactions',
  settings: [TRANSACTIONS],
  protocols: [transactionsApp],
  commands: [...byHandCommands, ...showCommands, bankCommand, checkCommand, compareSchemes],
  overlays: [{ name: 'transactions', applies: ({ plan }) => TRANSACTIONS.of(plan) !== undefined, marks }],
};
