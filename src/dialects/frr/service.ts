// Starting and stopping FRR or Quagga, as a whole or one daemon at a time.
import { parseArgs } from 'node:util';
import { type Edit, NodeConfig, type Origin, setRow } from '../../feature/config.ts';
import { fileAt } from '../../feature/tables/files.ts';
import { type Call, Refused, type Service, type Utility } from '../../feature/utility.ts';
import type { LiveNode } from '../../feature/world.ts';
import { compileNode } from '../../topology/plan/compile.ts';
import { isStartingUp } from '../shell/startup.ts';
import { chooseFolder, enabledDaemons, fileIn, integratedPath, linesOf } from './files.ts';
import { loadFile } from './load.ts';
import { forget, isOwn, type Part } from './part.ts';
import { PARTS } from './parts.ts';
import {
  changeSuite,
  FROM_TOPOLOGY,
  FRR_FOLDER,
  isSetUpByTopology,
  notRunning,
  QUAGGA_FOLDERS,
  startedSuite,
  suiteOf,
} from './state.ts';

const FRR_FIRST = [FRR_FOLDER, ...QUAGGA_FOLDERS];
const QUAGGA_FIRST = [...QUAGGA_FOLDERS, FRR_FOLDER];
const ALWAYS = ['zebra', 'staticd'];
const ROUTING_DAEMONS = ['ripd', 'ripngd', 'ospfd', 'ospf6d', 'bgpd', 'pimd', 'vrrpd'];
/** The `daemons` file as it is installed, which scripts edit with `sed`. */
const ALL_OFF = 'bgpd=no\nospfd=no\nospf6d=no\nripd=no\nripngd=no\nisisd=no\npimd=no\nvrrpd=no\n';
const FRR_FILES = {
  [`${FRR_FOLDER}/daemons`]: ALL_OFF,
  [`${FRR_FOLDER}/vtysh.conf`]: 'service integrated-vtysh-config\n',
};
const QUAGGA_FILES = Object.fromEntries([
  ...QUAGGA_FOLDERS.map((folder) => [`${folder}/daemons`, `zebra=no\n${ALL_OFF}`] as const),
  ...['zebra', 'ripd', 'ospfd'].map(
    (daemon) => [`/usr/share/doc/quagga/examples/${daemon}.conf.sample`, 'password zebra\n'] as const,
  ),
]);

/** On a node from YAML, the topology stands for the files. */
function restoreTopology({ node, world }: Call, parts: readonly Part[]): Edit[] {
  const planned = NodeConfig.of(compileNode(node.plan, world.plan, world.features));
  return parts.flatMap((part) =>
    part.tables.flatMap((table) =>
      [...planned.rows(table)]
        .filter(([, row]) => isOwn(part, table, row))
        .map(([key, row]) => setRow(table, key, row as object, planned.originOf(table, key))),
    ),
  );
}

/** Marks daemons as running, and gives those that were not. */
function launch(call: Call, folder: string, wanted: readonly string[]): string[] {
  const { node, origin } = call;
  const running = suiteOf(node).daemons;
  const daemons = [...new Set([...running, ...wanted])];
  const afresh = { folder, defaults: folder === FRR_FOLDER ? 'traditional' : 'quagga' } as const;
  call.apply([changeSuite(node, { daemons, ...(running.length === 0 && afresh) }, origin)]);
  return daemons.slice(running.length);
}

async function loadOwnFiles(call: Call, folder: string, daemons: readonly string[]): Promise<void> {
  for (const daemon of daemons) {
    const file = fileIn(call.node.config, folder, `${daemon}.conf`);
    if (file) await loadFile(file, call, daemon);
  }
}

function wantedDaemons({ node }: Call, folder: string): readonly string[] {
  const file = fileAt(node.config, `${folder}/daemons`);
  if (file) return [...ALWAYS, ...enabledDaemons(file)];
  if (isSetUpByTopology(node)) return FROM_TOPOLOGY.daemons;
  // Quagga's last releases had no such file, and ran each daemon that had a configuration.
  const isConfigured = (daemon: string): boolean =>
    fileIn(node.config, folder, `${daemon}.conf`) !== undefined;
  return [...ALWAYS, ...(folder === FRR_FOLDER ? [] : ROUTING_DAEMONS.filter(isConfigured))];
}

async function start(call: Call, folders: readonly string[], only?: string): Promise<void> {
  const { config } = call.node;
  const folder = chooseFolder(config, folders);
  const started = launch(call, folder, only ? [...ALWAYS, only] : wantedDaemons(call, folder));
  if (started.length === 0) return;
  const integrated = fileAt(config, integratedPath(folder));
  if (integrated) {
    await loadFile(integrated, call);
    return;
  }
  if (suiteOf(call.node).fromTopology) {
    call.apply(
      restoreTopology(
        call,
        PARTS.filter(({ daemon = 'zebra' }) => started.includes(daemon)),
      ),
    );
  }
  await loadOwnFiles(call, folder, started);
  if (!only) tellOfUnread(call, folder);
}

/** The real suite says nothing, but a forgotten `ospfd=yes` is hard to find. */
function tellOfUnread(call: Call, folder: string): void {
  for (const daemon of ROUTING_DAEMONS) {
    const file = fileIn(call.node.config, folder, `${daemon}.conf`);
    const index = file ? linesOf(file).findIndex((line) => /^\s*router /.test(line)) : -1;
    if (index < 0 || suiteOf(call.node).daemons.includes(daemon)) continue;
    call.skip({
      origin: file!.originOf(index + 1),
      kind: 'refused',
      message: notRunning(call.node, daemon),
      isSetting: true,
    });
  }
}

/** Some labs leave it to the student, and some forget. */
export function neverStarted(node: LiveNode): { origin: Origin; message: string }[] {
  if (!node.kernel || startedSuite(node.config) || isStartingUp(node)) return [];
  const folder = chooseFolder(node.config, FRR_FIRST);
  const file = fileAt(node.config, `${folder}/daemons`);
  if (!file || !enabledDaemons(file).some((daemon) => ROUTING_DAEMONS.includes(daemon))) return [];
  const command = `systemctl start ${folder === FRR_FOLDER ? 'frr' : 'quagga'}`;
  return [
    {
      origin: file.originOf(1),
      message: `nothing has started the routing daemons of \`${node.name}\`. Start them with \`${command}\``,
    },
  ];
}

function stop(call: Call, only?: string): void {
  const { node, origin } = call;
  const daemons = suiteOf(node).daemons.filter((daemon) => only !== undefined && daemon !== only);
  const parts = PARTS.filter(({ daemon }) => only === undefined || daemon === only);
  call.apply([changeSuite(node, { daemons }, origin), ...parts.flatMap((part) => forget(part, node.config))]);
  // A restart must end the daemons, even if they come back with the same settings.
  node.settle();
}

function suiteService(names: readonly string[], summary: string, folders: readonly string[]): Service {
  return {
    names,
    summary,
    isActive: (node) => suiteOf(node).daemons.length > 0,
    start: (call) => start(call, folders),
    stop: (call) => stop(call),
  };
}

export const SERVICES: readonly Service[] = [
  { ...suiteService(['frr'], 'FRRouting', FRR_FIRST), files: FRR_FILES },
  { ...suiteService(['quagga', 'zebra'], 'Quagga routing suite', QUAGGA_FIRST), files: QUAGGA_FILES },
  ...ROUTING_DAEMONS.map((daemon): Service => ({
    names: [daemon],
    summary: `The routing daemon ${daemon}`,
    isActive: (node) => suiteOf(node).daemons.includes(daemon),
    start: (call) => start(call, QUAGGA_FIRST, daemon),
    stop: (call) => stop(call, daemon),
  })),
];

/** As in `/usr/lib/frr/ospfd -d`. Where there is an integrated file, it starts empty, and waits for `vtysh -b`. */
export const daemonByHand: Utility = {
  names: [...ALWAYS, ...ROUTING_DAEMONS],
  summary: "start one of FRR's daemons",
  example: 'r1: zebra -d',
  async run(call) {
    const options = { config_file: { type: 'string', short: 'f' } } as const;
    const path = parseArgs({ args: [...call.args], options, strict: false }).values.config_file;
    const { config } = call.node;
    const folder = chooseFolder(config, FRR_FIRST);
    if (suiteOf(call.node).daemons.includes(call.name)) {
      if (call.name === 'staticd') return;
      throw new Refused(`Could not lock pid_file: ${call.name} is already running`);
    }
    const file = typeof path === 'string' && path !== '/dev/null' ? call.readFile(path) : null;
    if (file === undefined)
      throw new Refused(`failed to open configuration file ${path}: No such file or directory`);
    launch(call, folder, call.name === 'zebra' ? ALWAYS : [call.name]);
    if (file) await loadFile(file, call, call.name);
    else if (path === undefined && !fileAt(config, integratedPath(folder)))
      await loadOwnFiles(call, folder, [call.name]);
  },
};

export const initScript: Utility = {
  names: ['frrinit.sh', 'docker-start'],
  summary: 'start or stop FRR',
  example: 'r1: frrinit.sh start',
  run: (call) => {
    const action = call.name === 'docker-start' ? 'start' : call.args[0];
    if (/^(start|stop|restart|reload|force-reload|status)$/.test(action))
      return call.run(`service frr ${action}`, call.origin);
    throw new Refused('Usage: frrinit.sh (start|stop|status|reload|force-reload|restart)');
  },
};
