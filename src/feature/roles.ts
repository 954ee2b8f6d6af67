// The `show` commands and the overlay of an app whose programs have a `status()` with a role.
import { type App, lookAt, type OrOwn } from './app.ts';
import { type LabCommand, type NodeCommand, StepError } from './command.ts';
import type { Overlay } from './feature.ts';
import type { LiveNode, World } from './world.ts';

interface Status {
  readonly role: string;
}

function statusOf(app: App, node: LiveNode): Status {
  if (!node.kernel) return { role: 'down' };
  return { role: 'unknown', ...lookAt<Partial<Status>>(app, node, 'status') };
}

function nodesRunning(app: App, { nodes, plan }: World): LiveNode[] {
  return [...nodes.values()].filter((node) => app.configure(node.plan, plan));
}

export function requireNodes(app: App, world: World): LiveNode[] {
  const nodes = nodesRunning(app, world);
  if (nodes.length === 0)
    throw new StepError(`no node runs ${app.name}. Add it under \`systems\` in the topology.`);
  return nodes;
}

/** A node that is down has only its role. */
type Row<BuiltIn> = OrOwn<{ readonly node: string; readonly role: string } & Partial<Omit<BuiltIn, 'role'>>>;

interface StatusCommands<BuiltIn> {
  readonly ofLab: Omit<LabCommand<Row<BuiltIn>[]>, 'on' | 'usage'>;
  readonly ofNode: Omit<NodeCommand<Row<BuiltIn>>, 'on' | 'usage'>;
}

/** `show NAME`, without its usage. The build finds a result's type only beside a usage that is written out. */
export function statusCommands<BuiltIn>(app: App, summary: string): StatusCommands<BuiltIn> {
  const rowOf = (node: LiveNode): object => ({ node: node.name, ...statusOf(app, node) });
  return {
    ofLab: { summary, run: ({ world }) => requireNodes(app, world).map(rowOf) },
    ofNode: { summary, unavailable: app.missingOn, run: ({ node }) => rowOf(node) },
  };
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
