import { nodeCommand, StepError } from '../../../../feature/command.ts';
import type { Mark, Overlay } from '../../../../feature/feature.ts';
import type { LiveNode } from '../../../../feature/world.ts';
import { formatTable } from '../../../../text/table.ts';
import { formatRuns } from '../../../../text/words.ts';
import { growMapping } from '../placement/mapping.ts';
import type { StoreFeature } from '../store.ts';
import type { ConfigView, ConfigServer } from './config-server.ts';
import { checkDoris, configApp, currentTable, DORIS, dorisStore, machineApp } from './system.ts';
import type { Table } from './table.ts';
import type { MachineView } from './machine.ts';

interface MappingRow {
  readonly namespace: string;
  readonly machines: readonly string[];
  readonly virtualNodes: number[];
}

function mappingOf(node: LiveNode): MappingRow[] {
  const table = configApp.on(node)!.inspect<Table>('currentTable');
  if (!table) return [];
  let first = 0;
  return [...table.namespaces].flatMap(([namespace, count]) => {
    const rows = growMapping(count, table.pairs.length).map((own, pair) => ({
      namespace,
      machines: table.pairs[pair],
      virtualNodes: own.map((index) => first + index),
    }));
    first += count;
    return rows;
  });
}

const roles: Overlay = {
  name: 'doris',
  applies: (world) => DORIS.of(world.plan) !== undefined,
  marks(world) {
    const nodes = new Map<string, Mark>([
      [DORIS.of(world.plan)!.config, { label: 'config', group: 'config' }],
    ]);
    const table = currentTable(world);
    for (const [index, pair] of table?.pairs.entries() ?? []) {
      const group = `pair ${index + 1}`;
      for (const name of pair) {
        const health = table!.health.get(name);
        nodes.set(name, { label: `${group} ${health}`, group, inactive: health === 'down' });
      }
    }
    return { nodes };
  },
};

export const doris: StoreFeature = {
  name: 'doris',
  settings: [DORIS],
  check: checkDoris,
  protocols: [configApp, machineApp],
  stores: [dorisStore],
  overlays: [roles],
  commands: [
    nodeCommand({
      usage: 'show doris',
      summary: "each machine's health and the writes logged for it; on a machine, how much it holds",
      unavailable: (node) => configApp.missingOn(node) && machineApp.builtInMissingOn(node),
      run: ({ node }) =>
        (configApp.on(node) ?? machineApp.on(node)!).inspect<ConfigView | MachineView>('view'),
    }),
    nodeCommand({
      usage: 'show doris mapping',
      summary: "each pair's virtual nodes",
      unavailable: configApp.missingOn,
      run: ({ node }) => mappingOf(node),
      format: (rows) =>
        formatTable(rows.map((row) => ({ ...row, virtualNodes: formatRuns(row.virtualNodes) }))),
    }),
    nodeCommand({
      usage: 'show doris key KEY',
      summary: "a key's namespace, virtual node and machines",
      example: 'admin: show doris key user:1',
      unavailable: configApp.missingOn,
      run: ({ node, args }) =>
        configApp.on(node)!.inspect<ReturnType<ConfigServer['locate']>>('locate', args.text('KEY')),
    }),
    nodeCommand({
      usage: 'doris expand FIRST SECOND',
      summary: 'make a new pair of two spares, and move its share of the keys to it',
      example: 'admin: doris expand spare1 spare2',
      unavailable: configApp.missingOn,
      run({ node, args, world }) {
        const pair = ['FIRST', 'SECOND'].map((name) => world.node(args.text(name)).name);
        if (pair[0] === pair[1]) throw new StepError('a pair needs two different machines');
        return configApp.call<ConfigView>(node, 'expand', pair);
      },
    }),
  ],
};
