// `placement`: how even each placement is, and how many keys a change would move. It changes nothing.
import { nodeCommand, type NodeContext, StepError } from '../../../feature/command.ts';
import { integer, oneOf } from '../../../feature/fields.ts';
import { formatTable } from '../../../text/table.ts';
import { type Balance, balanceOf, countMoved } from '../placement/balance.ts';
import { MAX_VIRTUAL_NODES, PLACEMENT_NAMES, placementOf } from '../placement/placement.ts';
import { coordinatorApp, layoutOf } from './deployment.ts';

interface Row extends Balance {
  readonly placement: string;
  readonly moved?: number;
  readonly movedShare?: number;
}

function changedStores({ args }: NodeContext, stores: readonly string[]): string[] {
  const namesIn = (option: string): string[] => args.list(option).flatMap((names) => names.split(','));
  const [added, removed] = [namesIn('--add'), namesIn('--remove')];
  const stranger = removed.find((store) => !stores.includes(store));
  if (stranger !== undefined) throw new StepError(`${stranger} is not in the cluster`);
  const member = added.find((store) => stores.includes(store));
  if (member !== undefined) throw new StepError(`${member} is in the cluster already`);
  const after = [...new Set([...stores, ...added])].filter((store) => !removed.includes(store));
  if (after.length === 0) throw new StepError('that would leave no store');
  return after;
}

function comparePlacements(context: NodeContext): Row[] {
  const { node, world, args } = context;
  const layout = layoutOf(node, world.plan);
  const virtualNodes = args.read('--virtual-nodes', integer(1, MAX_VIRTUAL_NODES)) ?? layout.virtualNodes;
  const length = args.read('--keys', integer(1, 10_000_000)) ?? 100_000;
  const keys = Array.from({ length }, (_, index) => `k${index + 1}`);
  const datastores = changedStores(context, layout.datastores);
  const named = args.read('NAME', oneOf(PLACEMENT_NAMES));
  const names = named ? [named] : PLACEMENT_NAMES.filter((name) => name !== 'table' || layout.table.size > 0);
  return names.map((placement) => {
    const after = placementOf({ ...layout, placement, virtualNodes, datastores });
    const row = { placement, ...balanceOf(keys, datastores, after) };
    if (!args.has('--add') && !args.has('--remove')) return row;
    const moved = countMoved(keys, placementOf({ ...layout, placement, virtualNodes }), after);
    return { ...row, moved, movedShare: moved / length };
  });
}

function percent(share: number | undefined): string | undefined {
  return share === undefined ? undefined : `${(100 * share).toFixed(1)}%`;
}

export const placementCommand = nodeCommand({
  usage: 'placement [NAME] [--keys N] [--add STORES] [--remove STORES] [--virtual-nodes N]',
  summary: 'how evenly keys would be sharded, and how many a change of stores would move',
  unavailable: coordinatorApp.missingOn,
  run: comparePlacements,
  format: (rows) =>
    formatTable(
      rows.map((row) => ({ ...row, imbalance: percent(row.imbalance), movedShare: percent(row.movedShare) })),
    ),
});
