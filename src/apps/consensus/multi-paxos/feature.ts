import { app } from '../../../feature/app.ts';
import { section, text } from '../../../feature/fields.ts';
import { rolesOverlay, statusCommands } from '../../../feature/roles.ts';
import { type Setting, setting } from '../../../feature/setting.ts';
import type { Program } from '../../../host/index.ts';
import { kvStore, type StoreFeature } from '../../kv/store.ts';
import { checkCluster, clusterFields } from '../cluster.ts';
import type { ReplicaSettings } from '../replica.ts';
import { leaderClient } from './client.ts';
import { Server } from './server.ts';

/** A key-value store on a replicated log, whose clients talk to its leader. */
function replicatedStore(
  key: Setting<ReplicaSettings & { program?: string }>,
  program?: Program<ReplicaSettings>,
): StoreFeature {
  const name = key.key;
  const server = app({
    name,
    program,
    deploy(node, plan) {
      const settings = key.of(plan);
      return settings?.members.includes(node.name) ? { settings, file: settings.program } : undefined;
    },
  });
  const store = kvStore<ReplicaSettings>({
    name,
    client: leaderClient,
    deploy(plan) {
      const settings = key.of(plan);
      return settings && { members: settings.members, settings };
    },
  });
  return {
    name,
    settings: [key],
    check: (plan, report) => checkCluster(key.of(plan), key.pathIn(plan), report),
    protocols: [server],
    stores: [store],
    commands: statusCommands(server, 'who leads, and how far each log has got'),
    overlays: [rolesOverlay(server)],
  };
}

export const multiPaxos = replicatedStore(
  setting('system', 'multi-paxos', 'a key-value store on Multi-Paxos', () => section(clusterFields())),
  (host, settings) => new Server(host, settings),
);

/** There is no built-in Raft: writing it is a lab. */
export const raft = replicatedStore(
  setting('system', 'raft', 'a key-value store on your own Raft', () =>
    section({ ...clusterFields(), program: text() }),
  ),
);
