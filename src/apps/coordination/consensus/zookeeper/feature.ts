import { lookAt } from '../../../../feature/app.ts';
import { labCommand, nodeCommand } from '../../../../feature/command.ts';
import { rolesOverlay, statusCommands } from '../../../../feature/roles.ts';
import { kvStore, type StoreFeature } from '../../../stores/kv/store.ts';
import { checkCluster } from '../cluster.ts';
import { shellCommands } from './commands.ts';
import { requireEnsemble, server, ZOOKEEPER } from './system.ts';
import { type KvSettings, znodeClient } from './kv-client.ts';
import type { ServerStatus } from './server.ts';

const store = kvStore<KvSettings>({
  name: 'zookeeper',
  client: znodeClient,
  deploy(plan) {
    const written = ZOOKEEPER.of(plan);
    return (
      written && { members: written.members, settings: { ...requireEnsemble(plan), reads: written.reads } }
    );
  },
});

const status = statusCommands<ServerStatus>(
  server,
  'who leads, in which epoch, and how far each log has got',
);

export const zookeeper: StoreFeature = {
  name: 'zookeeper',
  settings: [ZOOKEEPER],
  check: (plan, report) => checkCluster(ZOOKEEPER.of(plan), ZOOKEEPER.pathIn(plan), report),
  protocols: [server],
  stores: [store],
  overlays: [rolesOverlay(server)],
  commands: [
    labCommand({ usage: 'show zookeeper', ...status.ofLab }),
    nodeCommand({ usage: 'show zookeeper', ...status.ofNode }),
    nodeCommand({
      usage: 'show znodes [PATH]',
      summary: "this server's copy of the tree",
      example: 'z1: show znodes /app',
      unavailable: server.missingOn,
      run: ({ node, args }) => lookAt<object[]>(server, node, 'znodes', args.optional('PATH') ?? '/') ?? [],
    }),
    ...shellCommands,
  ],
};
