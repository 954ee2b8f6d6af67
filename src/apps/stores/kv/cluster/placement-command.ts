// `placement`: how even each placement is, and how many keys a change would move. It changes nothing.
import { nodeCommand, type NodeContext, StepError } from '../../../../feature/command.ts';
import { integer, oneOf } from '../../../../feature/fields.ts';
import { MICROSECOND } from '../../../../sim/time.ts';
import { formatCell, formatTable } from '../../../../text/table.ts';
import { type Balance, balanceOf, type Movement, movementOf } from '../placement/balance.ts';
import { MAX_VIRTUAL_NODES, PLACEMENT_NAMES, placementOf } from '../placement/placement.ts';
import type { DatastoreView } from './datastore.ts';
import { coordinatorApp, datastoreApp, layoutOf } from './system.ts';

interface Row extends Balance, Partial<Movement> {
  readonly placement: string;
  /** Copies that lie on another store than the placement says. */
  readonly misplaced?: number;
}

/** A user's program is asked about this many keys at a time, to stay within its budget for one instant. */
const BATCH = 1000;

function changedStores({ args }: NodeContext, stores: readonly string[]): string[] {
  const namesIn = (option: string): string[] => args.list(option).flatMap((names) => names.split(','));
  const [added, removed] = [namesIn('--add'), namesIn('--remove')];
  const stranger = removed.find((store) => !stores.includes(store));
  if (stranger !== undefined) throw new StepError(`${stranger} is not in the cluster`);
  const member = added.find((store) => stores.includes(store));
  if (member !== undefined) throw new StepError(`${member} is in the cluster already`);
  const after = [...new Set([...stores, ...added])].filter((store) => !removed.includes(store));
  if (after.length === 0) throw new StepError('--remove would leave no store in the cluster');
  return after;
}

async function askProgram(
  { node, scope }: NodeContext,
  keys: string[],
  stores: readonly string[],
): Promise<string[]> {
  await scope.sleep(MICROSECOND);
  const placed = await coordinatorApp.call(node, 'place', keys, stores);
  if (!Array.isArray(placed) || placed.length !== keys.length)
    throw new StepError('`place(keys, stores)` must return a list, with a store for each key');
  const stray = placed.findIndex((store) => !stores.includes(store as string));
  if (stray >= 0)
    throw new StepError(
      `\`${keys[stray]}\` is placed on ${formatCell(placed[stray])}, not on one of ${stores.join(', ')}`,
    );
  return placed as string[];
}

/** Where the user's own coordinator puts the keys. */
async function placedByProgram(
  context: NodeContext,
  keys: string[],
  stores: readonly string[],
): Promise<string[]> {
  const placed: string[] = [];
  for (let first = 0; first < keys.length; first += BATCH)
    placed.push(...(await askProgram(context, keys.slice(first, first + BATCH), stores)));
  const sample = context.world.sim
    .random('placement')
    .shuffled(keys.slice(0, BATCH).keys())
    .slice(0, BATCH / 10);
  const again = await askProgram(
    context,
    sample.map((index) => keys[index]),
    stores,
  );
  const fickle = sample.find((index, turn) => again[turn] !== placed[index]);
  if (fickle !== undefined)
    throw new StepError(
      `\`${keys[fickle]}\` is placed elsewhere when it is asked about again. \`place\` must always give a key the same store.`,
    );
  return placed;
}

/** What `show datastore` lists, on each store that is up. */
function heldCopies({ world }: NodeContext): { key: string; store: string }[] {
  const copies = [];
  for (const node of [...world.nodes.values()].filter((each) => !datastoreApp.builtInMissingOn(each))) {
    const view = datastoreApp.on(node)?.inspect<DatastoreView>('view');
    copies.push(...(view?.entries ?? []).map(({ key }) => ({ key, store: node.name })));
  }
  if (copies.length === 0)
    throw new StepError('no datastore holds a key. Put some keys first, or leave out --held.');
  return copies;
}

async function comparePlacements(context: NodeContext): Promise<Row[]> {
  const { node, world, args } = context;
  const layout = layoutOf(node, world.plan);
  const virtualNodes = args.read('--virtual-nodes', integer(1, MAX_VIRTUAL_NODES)) ?? layout.virtualNodes;
  const length = args.read('--keys', integer(1, 10_000_000)) ?? 100_000;
  const pattern = args.optional('--like') ?? 'k#';
  if (!pattern.includes('#'))
    throw new StepError("--like: put a `#` where each key's number goes, as in user:#");
  const held = args.has('--held') ? heldCopies(context) : undefined;
  const keys =
    held?.map(({ key }) => key) ??
    Array.from({ length }, (_, index) => pattern.replaceAll('#', String(index + 1)));
  const stores = changedStores(context, layout.datastores);
  const staying = new Set(stores.filter((store) => layout.datastores.includes(store)));
  const named = args.read('NAME', oneOf([...PLACEMENT_NAMES, 'own']));
  const names = named ? [named] : PLACEMENT_NAMES.filter((name) => name !== 'table' || layout.table.size > 0);

  const rows: Row[] = [];
  for (const placement of names) {
    const placeOn = (datastores: readonly string[]): string[] | Promise<string[]> =>
      placement === 'own'
        ? placedByProgram(context, keys, datastores)
        : keys.map(placementOf({ ...layout, placement, virtualNodes, datastores }));
    const before = args.has('--add') || args.has('--remove') ? await placeOn(layout.datastores) : undefined;
    const after = await placeOn(stores);
    rows.push({
      placement,
      ...balanceOf(stores, after),
      ...(before && movementOf(before, after, staying)),
      ...(held && { misplaced: held.filter(({ store }, index) => store !== after[index]).length }),
    });
  }
  return rows;
}

function percent(share: number | undefined): string | undefined {
  return share === undefined ? undefined : `${(100 * share).toFixed(1)}%`;
}

export const placementCommand = nodeCommand({
  usage:
    'placement [NAME] [--keys N] [--like PATTERN] [--held] [--add STORES] [--remove STORES] [--virtual-nodes N]',
  summary: 'how evenly keys would be sharded, and how many a change of stores would move',
  example: 'coordinator: placement --keys 1000',
  unavailable: coordinatorApp.missingOn,
  run: comparePlacements,
  format: (rows) =>
    formatTable(
      rows.map((row) => ({ ...row, imbalance: percent(row.imbalance), movedShare: percent(row.movedShare) })),
    ),
});
