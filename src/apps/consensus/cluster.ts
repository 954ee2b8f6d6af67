// The keys, checks, `show` commands and map roles that every replicated log has.
import { type App, members, programFile } from '../../feature/app.ts';
import { type Command, labCommand, nodeCommand, StepError } from '../../feature/command.ts';
import type { Path } from '../../feature/document.ts';
import type { Overlay } from '../../feature/feature.ts';
import { duration, type Field, integer } from '../../feature/fields.ts';
import type { Report } from '../../feature/plan.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { ignoreHostError } from '../../host/index.ts';
import type { Scope } from '../../sim/scope.ts';
import { MILLISECOND, MINUTE, type Nanos } from '../../sim/time.ts';
import type { ReplicaSettings, ReplicaStatus } from './replica.ts';

/** A duration, as the milliseconds that programs count in. */
export function milliseconds(least: Nanos): Field<number> {
  return duration(least, 10 * MINUTE).transform((nanos) => nanos / MILLISECOND);
}

type ClusterFields = { [Key in keyof ReplicaSettings]: Field<ReplicaSettings[Key]> } & {
  program: Field<string | undefined>;
};

export function clusterFields(): ClusterFields {
  return {
    members: members(),
    heartbeat: milliseconds(10 * MILLISECOND).default(200),
    timeout: milliseconds(20 * MILLISECOND).default(1000),
    snapshotEvery: integer(1, 1_000_000).default(1000),
    program: programFile(),
  };
}

export function warnIfEven(count: number, path: Path, report: Report): void {
  if (count % 2 === 0) report.warn(path, `${count} voters survive no more failures than ${count - 1} do`);
}

export function checkCluster(settings: ReplicaSettings | undefined, path: Path, report: Report): void {
  if (!settings) return;
  warnIfEven(settings.members.length, [...path, 'members'], report);
  if (settings.timeout < 2 * settings.heartbeat)
    report.error(
      path,
      `the timeout, ${settings.timeout}ms, must be at least two heartbeats of ${settings.heartbeat}ms`,
    );
}

/** What a method that only looks gives. Undefined if the program is not running, or is a user's and lacks it. */
export function lookAt<Result>(
  app: App,
  node: LiveNode,
  method: string,
  ...args: unknown[]
): Result | undefined {
  try {
    return app.on(node)?.inspect<Result>(method, ...args);
  } catch (error) {
    return ignoreHostError(error);
  }
}

/** A program's answer, or null if it has none in time. */
export function callWithin<Value>(
  scope: Scope,
  limit: Nanos,
  call: Promise<Value>,
): Promise<{ value: Value } | null> {
  const wait = scope.child();
  const answers = [call.then((value) => ({ value })), wait.sleep(limit).then(() => null)];
  return Promise.race(answers).finally(() => wait.close());
}

export function statusOf(app: App, node: LiveNode): ReplicaStatus {
  if (!node.kernel) return { role: 'down' };
  return { role: 'unknown', ...lookAt<Partial<ReplicaStatus>>(app, node, 'status') };
}

export function nodesRunning(app: App, { nodes, plan }: World): LiveNode[] {
  return [...nodes.values()].filter((node) => app.configure(node.plan, plan));
}

export function requireNodes(app: App, world: World): LiveNode[] {
  const nodes = nodesRunning(app, world);
  if (nodes.length === 0) throw new StepError(`no node runs ${app.name}; deploy it under \`systems\``);
  return nodes;
}

/** `show NAME`, for the whole lab and for one node. */
export function statusCommands(app: App, summary: string): Command[] {
  const usage = `show ${app.name}`;
  const rowOf = (node: LiveNode): object => ({ node: node.name, ...statusOf(app, node) });
  return [
    labCommand({
      usage,
      summary,
      run: ({ world }) => requireNodes(app, world).map(rowOf),
    }),
    nodeCommand({ usage, summary, unavailable: app.missingOn, run: ({ node }) => rowOf(node) }),
  ];
}

export function rolesOverlay(
  app: App,
  roleOf = (node: LiveNode): string => statusOf(app, node).role,
): Overlay {
  return {
    name: `${app.name} roles`,
    applies: (world) => nodesRunning(app, world).length > 0,
    marks: (world) => ({
      nodes: new Map(
        nodesRunning(app, world).map((node) => {
          const role = String(roleOf(node));
          return [node.name, { label: role, group: role, inactive: !node.kernel }];
        }),
      ),
    }),
  };
}
