// The `doris` system, from its keys to its programs.
import { app, programFile } from '../../../../feature/app.ts';
import {
  HOUR_MS,
  integer,
  listOf,
  mapOf,
  milliseconds,
  nodeName,
  section,
  text,
} from '../../../../feature/fields.ts';
import type { Plan, Report } from '../../../../feature/plan.ts';
import { setting, type ValueOf } from '../../../../feature/setting.ts';
import type { World } from '../../../../feature/world.ts';
import { MAX_VIRTUAL_NODES } from '../placement/placement.ts';
import { kvStore } from '../store.ts';
import { type ClientSettings, DorisClient } from './client.ts';
import { ConfigServer, type ConfigSettings } from './config-server.ts';
import { dorisMachine } from './machine.ts';
import { DEFAULT_NAMESPACE, type Table } from './table.ts';

export const DORIS = setting('system', 'doris', 'a partitioned store whose clients route by themselves', () =>
  section({
    config: nodeName(),
    pairs: listOf(
      listOf(nodeName()).refine((pair) => pair.length === 2, {
        error: 'expected two machines, as [m1, m2]',
      }),
    ).refine((pairs) => pairs.length > 0, { error: 'expected one or more pairs' }),
    spares: listOf(nodeName()).default([]),
    clients: listOf(nodeName()).optional(),
    virtualNodes: integer(1, MAX_VIRTUAL_NODES).default(1024),
    namespaces: mapOf(text(), integer(1, MAX_VIRTUAL_NODES)).prefault({} as never),
    replaceAfter: milliseconds(1000).default(60_000),
    timeout: milliseconds(1, HOUR_MS).default(1000),
    program: programFile(),
  }),
);

type Written = ValueOf<typeof DORIS>;

function machinesOf({ pairs, spares }: Written): string[] {
  return [...pairs.flat(), ...spares];
}

function commonSettings({ config, timeout }: Written): ClientSettings {
  return { config, timeout };
}

export const configApp = app({
  name: 'doris config',
  program: (host, settings: ConfigSettings) => new ConfigServer(host, settings),
  deploy(node, plan) {
    const written = DORIS.of(plan);
    if (written?.config !== node.name) return undefined;
    const { pairs, spares, virtualNodes, replaceAfter, timeout } = written;
    const namespaces = new Map([[DEFAULT_NAMESPACE, virtualNodes], ...written.namespaces]);

    return { settings: { namespaces, pairs, spares, replaceAfter, timeout } };
  },
});

export const machineApp = app({
  name: 'doris',
  program: dorisMachine,
  deploy(node, plan) {
    const written = DORIS.of(plan);
    if (!written || !machinesOf(written).includes(node.name)) return undefined;
    return { settings: commonSettings(written), file: written.program };
  },
});

/** Undefined while the configuration server is down. */
export function currentTable(world: World): Table | undefined {
  return configApp.on(world.node(DORIS.of(world.plan)!.config))?.inspect<Table>('currentTable');
}

export const dorisStore = kvStore<ClientSettings>({
  name: 'doris',
  client: (host, settings) => new DorisClient(host, settings),
  deploy(plan) {
    const written = DORIS.of(plan);
    if (!written) return undefined;
    const members = [written.config, ...machinesOf(written)];
    return { members, clients: written.clients, settings: commonSettings(written) };
  },
  replicas(key, world) {
    const written = DORIS.of(world.plan)!;
    const located = configApp.on(world.node(written.config))?.inspect<{ machines: string[] }>('locate', key);
    // Without the server no client can start, so the reads fail wherever they are sent.
    return located?.machines ?? written.pairs.flat();
  },
});

export function checkDoris(plan: Plan, report: Report): void {
  const written = DORIS.of(plan);
  if (!written) return;
  const names = [written.config, ...machinesOf(written)];
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated !== undefined)
    report.error(DORIS.pathIn(plan), `${repeated} is listed twice. Each role needs a node of its own`);
  for (const name of written.namespaces.keys()) {
    if (name === '' || name.includes(':'))
      report.error(
        DORIS.pathIn(plan, 'namespaces', name),
        "a namespace is what comes before a key's first colon",
      );
  }
}
