import { runClient } from '../../../../feature/app.ts';
import { nodeCommand, type NodeContext, StepError } from '../../../../feature/command.ts';
import type { Mark, Overlay } from '../../../../feature/feature.ts';
import { oneOf } from '../../../../feature/fields.ts';
import { formatQuery, HttpClient } from '../../../../host/index.ts';
import { PLACEMENT_NAMES } from '../placement/placement.ts';
import type { StoreFeature } from '../store.ts';
import type { CoordinatorView } from './coordinator.ts';
import { watchCurl } from './curl-writes.ts';
import type { DatastoreView } from './datastore.ts';
import {
  checkCluster,
  clusterStore,
  COORDINATOR,
  coordinatorApp,
  DATASTORE,
  datastoreApp,
  firstCoordinator,
  layoutOf,
} from './system.ts';
import { placementCommand } from './placement-command.ts';
import { PORT } from './protocol.ts';

/** Milliseconds. The change goes on, even if the command gives up. */
const LONGEST_CHANGE = 3_600_000;

interface Changed {
  readonly storage: string;
  readonly datastores: string[];
  /** How many keys were copied. */
  readonly copied: number;
}

/** Sends the coordinator the request that a user could send with curl. A user's coordinator answers in text. */
async function administer(
  context: NodeContext,
  path: string,
  query: Record<string, string | undefined>,
): Promise<Changed | string> {
  const { status, body } = await runClient(context, 'kv admin', async (host) => {
    const url = `http://${host.name}:${PORT}${path}?${formatQuery(query)}`;
    const response = await new HttpClient(host).request(url, { timeout: LONGEST_CHANGE });
    return { status: response.status, body: response.body };
  });
  if (status !== 200) throw new StepError(`the coordinator answered ${status}: ${body.trim()}`);
  return coordinatorApp.builtInMissingOn(context.node) ? body.trim() : (JSON.parse(body) as Changed);
}

const roles: Overlay = {
  name: 'kv cluster',
  applies: (world) => firstCoordinator(world.plan) !== undefined,
  marks(world) {
    const node = world.node(firstCoordinator(world.plan)!.name);
    const { storage, datastores } = layoutOf(node, world.plan);
    const group = storage === 'replication' ? 'replica' : 'shard';
    const stores = datastores.map((name, index): [string, Mark] => [
      name,
      { label: `${group} ${index + 1}`, group },
    ]);
    return { nodes: new Map([[node.name, { label: 'coordinator', group: 'coordinator' }], ...stores]) };
  },
};

export const kvCluster: StoreFeature = {
  name: 'kv cluster',
  settings: [DATASTORE, COORDINATOR],
  check: checkCluster,
  protocols: [datastoreApp, coordinatorApp],
  stores: [clusterStore],
  observers: [watchCurl],
  overlays: [roles],
  commands: [
    placementCommand,
    nodeCommand({
      usage: 'storage replication|sharding [PLACEMENT]',
      summary: "change the cluster's mode or placement, and move its keys",
      example: 'coordinator: storage sharding',
      unavailable: coordinatorApp.missingOn,
      run: (context) =>
        administer(context, '/storage', {
          storage: context.args.text('replication|sharding'),
          placement: context.args.read('PLACEMENT', oneOf(PLACEMENT_NAMES)),
        }),
    }),
    nodeCommand({
      usage: 'stores add|remove STORE',
      summary: 'add a datastore to the running cluster, or remove one',
      example: 'coordinator: stores add s4',
      unavailable: coordinatorApp.missingOn,
      run(context) {
        const { name } = context.world.node(context.args.text('STORE'));
        return administer(context, '/stores', { [context.args.text('add|remove')]: name });
      },
    }),
    nodeCommand({
      usage: 'show coordinator',
      summary: "the cluster's mode, its queue, and which stores answer",
      unavailable: coordinatorApp.builtInMissingOn,
      run: ({ node }) => coordinatorApp.on(node)!.inspect<CoordinatorView>('view'),
    }),
    nodeCommand({
      usage: 'show datastore',
      summary: 'how many keys the store holds, and the first of them',
      unavailable: datastoreApp.builtInMissingOn,
      run: ({ node }) => datastoreApp.on(node)!.inspect<DatastoreView>('view'),
    }),
  ],
};
