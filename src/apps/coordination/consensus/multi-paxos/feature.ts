import type { App } from '../../../../feature/app.ts';
import { type Command, labCommand, nodeCommand } from '../../../../feature/command.ts';
import { section, text } from '../../../../feature/fields.ts';
import { rolesOverlay, statusCommands } from '../../../../feature/roles.ts';
import { type Setting, setting } from '../../../../feature/setting.ts';
import type { Program } from '../../../../host/index.ts';
import { memberStore } from '../../../stores/kv/members.ts';
import type { StoreFeature } from '../../../stores/kv/store.ts';
import { checkCluster, clusterFields } from '../cluster.ts';
import type { ReplicaSettings } from '../replica.ts';
import { leaderClient } from './client.ts';
import { Server, type ServerStatus } from './server.ts';

const SUMMARY = 'who leads, and how far each log has got';

function showMultiPaxos(server: App): Command[] {
  const status = statusCommands<ServerStatus>(server, SUMMARY);
  return [
    labCommand({ usage: 'show multi-paxos', ...status.ofLab }),
    nodeCommand({ usage: 'show multi-paxos', ...status.ofNode }),
  ];
}

function showRaft(server: App): Command[] {
  const status = statusCommands<object>(server, SUMMARY);
  return [
    labCommand({ usage: 'show raft', ...status.ofLab }),
    nodeCommand({ usage: 'show raft', ...status.ofNode }),
  ];
}

/** A key-value store on a replicated log, whose clients talk to its leader. */
function logStore(
  key: Setting<ReplicaSettings & { program?: string }>,
  commandsOf: (server: App) => Command[],
  program?: Program<ReplicaSettings>,
): StoreFeature {
  const name = key.key;
  const { server, store } = memberStore<ReplicaSettings>({
    name,
    settingsIn: (plan) => key.of(plan),
    server: program,
    client: leaderClient,
  });
  return {
    name,
    settings: [key],
    check: (plan, report) => checkCluster(key.of(plan), key.pathIn(plan), report),
    protocols: [server],
    stores: [store],
    commands: commandsOf(server),
    overlays: [rolesOverlay(server)],
  };
}

export const multiPaxos = logStore(
  setting('system', 'multi-paxos', 'a key-value store on Multi-Paxos', () => section(clusterFields())),
  showMultiPaxos,
  (host, settings) => new Server(host, settings),
);

/** There is no built-in Raft: writing it is a lab. */
export const raft = logStore(
  setting('system', 'raft', 'a key-value store on your own Raft', () =>
    section({ ...clusterFields(), program: text() }),
  ),
  showRaft,
);
