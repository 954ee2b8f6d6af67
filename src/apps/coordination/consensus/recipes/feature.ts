import { app, callWithin, failStep, members, programFile } from '../../../../feature/app.ts';
import { labCommand, nodeCommand, type NodeContext, StepError } from '../../../../feature/command.ts';
import type { Feature } from '../../../../feature/feature.ts';
import { section } from '../../../../feature/fields.ts';
import { rolesOverlay, statusCommands } from '../../../../feature/roles.ts';
import { setting } from '../../../../feature/setting.ts';
import { formatDuration } from '../../../../sim/time.ts';
import { clientSettingsOf } from '../zookeeper/system.ts';
import type { ClientSettings } from '../zookeeper/kv-client.ts';
import { lockWorkload, PATIENCE } from './lock-workload.ts';
import { Worker, type WorkerStatus } from './worker.ts';

const RECIPES = setting('system', 'recipes', "workers that use ZooKeeper's recipes", () =>
  section({ members: members(), program: programFile() }),
);

const worker = app<ClientSettings>({
  name: 'recipes',
  program: (host, settings) => new Worker(host, settings),
  deploy(node, plan) {
    const written = RECIPES.of(plan);
    const settings = clientSettingsOf(plan);
    return settings && written?.members.includes(node.name) ? { settings, file: written.program } : undefined;
  },
});

async function call({ node, scope }: NodeContext, method: string): Promise<unknown> {
  const answer = await callWithin(scope, PATIENCE, worker.on(node)!.call(method)).catch(failStep);
  if (!answer) throw new StepError(`\`${method}\` is still waiting after ${formatDuration(PATIENCE)}`);
  return answer.value;
}

const status = statusCommands<WorkerStatus>(
  worker,
  'the leader, configuration and members that each worker knows of',
);

export const recipes: Feature = {
  name: 'recipes',
  settings: [RECIPES],
  check(plan, report) {
    if (RECIPES.of(plan) && !clientSettingsOf(plan))
      report.error(RECIPES.pathIn(plan), 'the recipes need `systems.zookeeper`');
  },
  protocols: [worker],
  overlays: [rolesOverlay(worker)],
  commands: [
    labCommand({ usage: 'show recipes', ...status.ofLab }),
    nodeCommand({ usage: 'show recipes', ...status.ofNode }),
    nodeCommand({
      usage: 'zk lock',
      summary: "wait for the workers' lock, and get its fencing token",
      unavailable: worker.missingOn,
      run: async (context) => ({ token: await call(context, 'lock') }),
    }),
    nodeCommand({
      usage: 'zk unlock',
      summary: "release the workers' lock",
      unavailable: worker.missingOn,
      async run(context) {
        await call(context, 'unlock');
      },
    }),
    lockWorkload(worker),
  ],
};
