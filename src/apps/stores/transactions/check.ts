import { type Dependency, explainDependency } from '../../../check/serializable.ts';
import { type LabContext, StepError } from '../../../feature/command.ts';
import { requireSystem } from '../../../feature/setting.ts';
import { MILLISECOND, SECOND } from '../../../sim/time.ts';
import { indent } from '../../../text/table.ts';
import {
  formatProperties,
  judgeProperties,
  propertyCheck,
  type PropertyVerdict,
  unknownVerdict,
} from '../../workload/properties.ts';
import { enquire } from './bank.ts';
import { lostWriteIn, serializabilityOf, wrongTotalIn } from './judge.ts';
import { type Ledger, ledgerOf } from './ledger.ts';
import { TRANSACTIONS } from './system.ts';
import type { ClientTransaction } from './transaction.ts';

export interface TransactionsVerdict extends PropertyVerdict {
  /** It leaves out the check's own transaction. */
  readonly committed: number;
  readonly cycle: readonly Dependency[];
}

const NONE_COMMITTED = 'no transaction has committed';

/** The checks' own transactions, which are no sign that a client's can commit. */
const audits = new WeakSet<ClientTransaction>();

/** Reads every item that has been used, in one transaction. It tries for as long as a dead client's locks last. */
async function audit({ world, scope }: LabContext, { history, banks }: Ledger): Promise<ClientTransaction> {
  const { members, idle, timeout } = requireSystem(TRANSACTIONS, world.plan);
  const used = history.flatMap(({ operations }) => operations.map(({ key }) => key));
  const keys = [...new Set([...used, ...[...banks.values()].flat()])];
  const newest = history.reduce((highest, { version = 0 }) => Math.max(highest, version), 0);
  const deadline = world.sim.now + (idle + 2 * timeout) * MILLISECOND;
  for (;;) {
    const node = members.map((name) => world.node(name)).find(({ kernel }) => kernel);
    if (!node) throw new StepError('no transaction server is running');
    const transaction = world.observed(ledgerOf).begin(node, node.name);
    audits.add(transaction);
    await enquire(transaction, keys, newest);
    if (transaction.outcome === 'committed' || world.sim.now >= deadline) return transaction;
    await scope.sleep(SECOND);
  }
}

async function check(context: LabContext): Promise<TransactionsVerdict> {
  const { members } = requireSystem(TRANSACTIONS, context.world.plan);
  const ledger = context.world.observed(ledgerOf);
  const [open] = ledger.open;
  if (open)
    throw new StepError(`${open.id} is still open on ${open.client.node}: close it, abort it or wait for it`);
  if (ledger.history.length === 0)
    return { ...unknownVerdict('no transaction has run yet: try `workload bank`'), committed: 0, cycle: [] };
  const earlier = [...ledger.history];
  const committed = earlier.filter((each) => each.outcome === 'committed' && !audits.has(each)).length;
  if (committed === 0 && !members.some((name) => context.world.node(name).kernel))
    return { ...unknownVerdict(NONE_COMMITTED), committed, cycle: [] };
  const last = await audit(context, ledger);
  const audited = last.outcome === 'committed';
  const order = serializabilityOf(ledger.history);
  const cycle = order.verdict === 'invalid' ? order.counterexample : [];
  const ring = [...cycle.map(({ from }) => from), cycle[0]?.from].join(' -> ');
  const disorder = order.verdict === 'valid' ? undefined : order.reason;
  const wrongTotal = wrongTotalIn(ledger.history, ledger.banks.values());
  const unread = audited ? undefined : `the items could not be read (${last.reason})`;
  const untested = committed === 0 && (unread ? `${NONE_COMMITTED}, and ${unread}` : NONE_COMMITTED);
  const verdict = judgeProperties(
    {
      serializable: cycle.length > 0 ? `there is a cycle, ${ring}` : disorder,
      // Without the audit, these cannot be called kept.
      ...(ledger.banks.size > 0 && (audited || wrongTotal) && { total: wrongTotal }),
      ...(audited && { durable: lostWriteIn(earlier, last) }),
      ...(committed > 0 && { available: unread }),
    },
    untested,
  );
  return { ...verdict, committed, cycle };
}

function format(result: TransactionsVerdict): string {
  const steps = result.cycle.map((step) => indent(explainDependency(step)));
  return [formatProperties(result), ...(steps.length > 0 ? ['the cycle', ...steps] : [])].join('\n');
}

export const checkCommand = propertyCheck({
  usage: 'check transactions',
  summary: 'read every item, and judge all transactions: serializable, durable, and no money made or lost',
  run: check,
  format,
});
