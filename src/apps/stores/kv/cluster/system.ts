// The `coordinator` and `datastore` services, from their keys to their programs.
import { app, members, programFile } from '../../../../feature/app.ts';
import {
  HOUR_MS,
  integer,
  mapOf,
  milliseconds,
  nodeName,
  oneOf,
  section,
  text,
} from '../../../../feature/fields.ts';
import { type NodePlan, oncePerPlan, type Plan, type Report } from '../../../../feature/plan.ts';
import { setting } from '../../../../feature/setting.ts';
import type { LiveNode } from '../../../../feature/world.ts';
import { DEFAULT_VIRTUAL_NODES, MAX_VIRTUAL_NODES, PLACEMENT_NAMES } from '../placement/placement.ts';
import { kvStore } from '../store.ts';
import { clusterClient } from './client.ts';
import type { CoordinatorSettings } from './cluster.ts';
import { coordinator } from './coordinator.ts';
import { datastore } from './datastore.ts';
import { type Layout, layoutIn, MODES, ownersIn } from './layout.ts';

/** Milliseconds, on top of the stores' own delays. */
const STORE_TIMEOUT = 1000;
/** A get may wait for a put, and then for a store that is down, and still be answered. */
const TIMEOUTS_FOR_A_CLIENT = 5;

export const DATASTORE = setting('service', 'datastore', 'one store of the key-value cluster', () =>
  section({
    putDelay: milliseconds(0, HOUR_MS).default(0),
    getDelay: milliseconds(0, HOUR_MS).default(0),
    program: programFile(),
  }),
);

export const COORDINATOR = setting('service', 'coordinator', "orders the key-value cluster's requests", () =>
  section({
    datastores: members(),
    storage: oneOf(MODES).default('replication'),
    placement: oneOf(PLACEMENT_NAMES).default('modulo'),
    virtualNodes: integer(1, MAX_VIRTUAL_NODES).default(DEFAULT_VIRTUAL_NODES),
    table: mapOf(text(), nodeName()).prefault({} as never),
    queue: integer(1, 1_000_000).default(1000),
    timeout: milliseconds(1, HOUR_MS).optional(),
    program: programFile(),
  }),
);

const roles = oncePerPlan((plan) => {
  const nodes = [...plan.nodes.values()];
  return {
    coordinators: nodes.filter((node) => COORDINATOR.of(node)),
    datastores: nodes.filter((node) => DATASTORE.of(node)),
  };
});

function settingsOf(node: NodePlan, plan: Plan): CoordinatorSettings {
  const written = COORDINATOR.of(node)!;
  const { queue, timeout } = written;
  const delays = roles(plan).datastores.flatMap((store) => {
    const { putDelay, getDelay } = DATASTORE.of(store)!;
    return [putDelay, getDelay];
  });
  return {
    ...layoutIn(written),
    queue,
    timeout: timeout ?? STORE_TIMEOUT + Math.max(0, ...delays),
  };
}

export const datastoreApp = app({
  name: 'datastore',
  program: datastore,
  deploy(node) {
    const written = DATASTORE.of(node);
    if (!written) return undefined;
    const { program, ...settings } = written;
    return { settings, file: program };
  },
});

export const coordinatorApp = app({
  name: 'coordinator',
  program: coordinator,
  deploy(node, plan) {
    const written = COORDINATOR.of(node);
    return written && { settings: settingsOf(node, plan), file: written.program };
  },
});

/** Asks the built-in coordinator. A user's program need not have such methods. */
function inspectCoordinator<Result>(node: LiveNode, method: string, ...args: unknown[]): Result | undefined {
  if (coordinatorApp.builtInMissingOn(node)) return undefined;
  return coordinatorApp.on(node)?.inspect<Result>(method, ...args);
}

export function layoutOf(node: LiveNode, plan: Plan): Layout {
  return inspectCoordinator<Layout>(node, 'layout') ?? settingsOf(node.plan, plan);
}

export function firstCoordinator(plan: Plan): NodePlan | undefined {
  return roles(plan).coordinators[0];
}

export const clusterStore = kvStore({
  name: 'coordinator',
  client: clusterClient,
  deploy(plan) {
    const node = firstCoordinator(plan);
    if (!node) return undefined;
    const { coordinators, datastores } = roles(plan);
    const timeout = TIMEOUTS_FOR_A_CLIENT * settingsOf(node, plan).timeout;
    const names = [...coordinators, ...datastores].map(({ name }) => name);
    return { members: names, settings: { coordinator: node.name, timeout } };
  },
  replicas(key, world) {
    const node = world.node(firstCoordinator(world.plan)!.name);
    return inspectCoordinator<string[]>(node, 'owners', key) ?? ownersIn(layoutOf(node, world.plan))(key);
  },
});

export function checkCluster(plan: Plan, report: Report): void {
  const claimed = new Map<string, string>();
  for (const node of roles(plan).coordinators) {
    const { datastores, table, placement } = COORDINATOR.of(node)!;
    if (DATASTORE.of(node))
      report.error(
        COORDINATOR.pathIn(node),
        'a coordinator and a datastore both need port 8080. Put them on different nodes',
      );
    for (const [index, name] of datastores.entries()) {
      const path = COORDINATOR.pathIn(node, 'datastores', index);
      if (!DATASTORE.of(plan.nodes.get(name)!))
        report.warn(path, `${name} runs no datastore. Give it \`services: { datastore: {} }\``);
      if (claimed.has(name))
        report.warn(path, `${name} serves ${claimed.get(name)} too, so their puts will be lost`);
      claimed.set(name, node.name);
    }
    if (table.size > 0 && placement !== 'table')
      report.warn(COORDINATOR.pathIn(node, 'table'), 'the table is used only with `placement: table`');
    for (const [key, store] of table) {
      if (!DATASTORE.of(plan.nodes.get(store)!))
        report.warn(COORDINATOR.pathIn(node, 'table', key), `${store} runs no datastore`);
    }
  }
}
