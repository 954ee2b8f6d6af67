// Judges the recorded history. Convergence and durability first read every key once more.
import { checkHistory, type Judgement, LEVEL_NAMES } from '../../../check/consistency.ts';
import { judgeDurability } from '../../../check/durable.ts';
import { succeeded } from '../../../check/history.ts';
import { judgementPage } from '../../../check/show/html.ts';
import { formatJudgement } from '../../../check/show/terminal.ts';
import { labCommand, type LabContext } from '../../../feature/command.ts';
import { integer, oneOf } from '../../../feature/fields.ts';
import { unlessValid } from '../../workload/verdict.ts';
import { FinalReader } from './final-reads.ts';
import { unrecordedClient } from './other-writes.ts';
import { sessionsOf } from './sessions.ts';
import { chosenStore } from './store.ts';

async function judgeHistory(context: LabContext): Promise<Judgement> {
  const { world, args } = context;
  const consistency = args.read('LEVEL', oneOf([...LEVEL_NAMES, 'durable'])) ?? 'linearizable';
  const budget = args.read('--budget', integer(1, Number.MAX_SAFE_INTEGER));
  const sessions = sessionsOf(world, chosenStore(context));
  if (!sessions.history.some(succeeded)) {
    const reason = 'the store has answered no request. Run `workload`, `put` or `get` first';
    return { consistency, operations: sessions.history.length, verdict: 'unknown', reason };
  }
  if (consistency !== 'durable' && consistency !== 'eventual')
    return checkHistory(sessions.history, { consistency, budget });

  const reader = new FinalReader(context, sessions);
  const { history, trouble } = await (consistency === 'eventual'
    ? reader.fromEveryReplica()
    : reader.asClient());
  const size = { consistency, operations: history.length };
  const verdict =
    consistency === 'durable' ? judgeDurability(history) : checkHistory(history, { consistency, budget });
  if (trouble === undefined || verdict.verdict === 'invalid') return { ...size, ...verdict };
  return { ...size, verdict: 'unknown', reason: trouble };
}

/** A history that may lack writes proves nothing against the store. */
async function judge(context: LabContext): Promise<Judgement> {
  const judgement = await judgeHistory(context);
  if (judgement.verdict !== 'invalid') return judgement;
  const client = unrecordedClient(context.world, chosenStore(context));
  if (client === undefined) return judgement;
  const { consistency, operations } = judgement;
  const reason = `${judgement.reason}, unless ${client} wrote to the store. Its requests are not in the history`;
  return { consistency, operations, verdict: 'unknown', reason };
}

export const checkCommand = labCommand({
  usage: 'check [LEVEL] [--store NAME] [--budget STEPS] [--html FILE] [--force]',
  summary: `judge the key-value history: ${LEVEL_NAMES.join(', ')} or durable`,
  example: 'check linearizable',
  async run(context) {
    const { world, args } = context;
    const judgement = await judge(context);
    const page = args.optional('--html');
    if (page !== undefined)
      world.writeFile(page, judgementPage(judgement, world.plan.name), args.has('--force'));
    return judgement;
  },
  format: formatJudgement,
  shortfall: unlessValid,
});
