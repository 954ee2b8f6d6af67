// What a topology says of Maelstrom's nodes, and the programs that this puts on its hosts.
import { members } from '../../feature/app.ts';
import type { Daemon, DaemonContext, PlannedProtocol } from '../../feature/feature.ts';
import {
  boolean,
  HOUR_MS,
  integer,
  listOf,
  milliseconds,
  nodeName,
  section,
  text,
} from '../../feature/fields.ts';
import { oncePerPlan, type Plan } from '../../feature/plan.ts';
import { scriptIn } from '../../feature/program-files.ts';
import { setting } from '../../feature/setting.ts';
import type { Host } from '../../host/index.ts';
import type { Machine } from '../../host/machine.ts';
import { native, Process } from '../../host/process.ts';
import type { StdioLauncher, StdioSettings } from '../../host/stdio.ts';
import { isScript } from '../../sandbox/compile-script.ts';
import { clientHosts } from '../workload/load.ts';
import { PASSED, STANDARD_ERROR } from './events.ts';
import { clientsProgram } from './network/clients.ts';
import { DEFAULT_PORT, type Directory, idsOf } from './network/directory.ts';
import type { Tell } from './network/post.ts';
import { relayed } from './network/relay.ts';
import { newServices, type Services, servicesProgram } from './services/program.ts';

export const MAELSTROM = setting(
  'system',
  'maelstrom',
  "nodes that speak Maelstrom's protocol, in any language",
  () =>
    section({
      members: members(),
      program: text(),
      args: listOf(text()).default([]),
      native: boolean().default(false),
      log: boolean().default(true),
      clients: members().optional(),
      services: nodeName().optional(),
      lag: milliseconds(0, HOUR_MS).default(0),
      port: integer(1, 65_533).default(DEFAULT_PORT),
    }),
);

export const directoryOf = oncePerPlan((plan): Directory | undefined => {
  const system = MAELSTROM.of(plan);
  if (!system) return undefined;
  const { members: hosts, clients = clientHosts(plan, hosts), services = clients[0], port, lag } = system;
  return { ids: idsOf(hosts), members: hosts, clients, services, port, lag };
});

/** Whether the program must run as a real process. */
export function isNative(plan: Plan): boolean {
  const system = MAELSTROM.of(plan);
  return system !== undefined && (system.native || !isScript(system.program));
}

/** The services stand for systems that lose nothing, so their data outlasts a crash of their host. */
const stored = new WeakMap<Machine, Services>();

/** Maelstrom's parts on one host, for one boot. Each starts only when a workload asks for it. */
export class Station implements Daemon<Directory> {
  node: Process | undefined;
  clients: Process | undefined;
  private readonly tell: Tell;

  constructor(
    private readonly context: DaemonContext,
    private readonly directory: Directory,
  ) {
    this.tell = (passage) => context.kernel.emit(PASSED, passage);
  }

  startHelpers(): void {
    const { directory, tell } = this;
    const { machine } = this.context;
    if (directory.clients.includes(machine.name))
      this.clients = this.run('maelstrom clients', (host) => clientsProgram(host, directory, tell));
    if (directory.services !== machine.name) return;
    const services = stored.get(machine) ?? newServices(machine.sim.random('maelstrom/services'));
    stored.set(machine, services);
    this.run('maelstrom services', (host) => servicesProgram(host, directory, tell, services));
  }

  startNode(launcher: StdioLauncher, settings: StdioSettings): Process {
    const { directory, tell } = this;
    const { machine, scope, kernel } = this.context;
    const hearError = (line: string): void => kernel.emit(STANDARD_ERROR, line);
    this.node = new Process(
      machine,
      scope,
      'maelstrom',
      relayed(launcher, { directory, tell, hearError }),
      settings,
    );
    return this.node;
  }

  stop(): void {
    this.node?.stop();
  }

  private run(name: string, program: (host: Host) => object | void): Process {
    return new Process(this.context.machine, this.context.scope, name, native(program));
  }
}

export const stations: PlannedProtocol<Directory, Station> = {
  configure({ name }, plan) {
    const directory = directoryOf(plan);
    const hosts = directory ? [...directory.members, ...directory.clients, directory.services] : [];
    return hosts.includes(name) ? directory : undefined;
  },
  check(plan) {
    const program = MAELSTROM.of(plan)?.program;
    if (program === undefined) return;
    if (isNative(plan)) plan.files.resolve(program);
    else scriptIn(plan.files, program);
  },
  start: (context, directory) => new Station(context, directory),
};
