// Which of FRR's daemons run on a node, and with whose defaults.
import { type Config, type Edit, type Origin, setRow, type Table } from '../../feature/config.ts';
import { FILES } from '../../feature/tables/files.ts';
import type { LiveNode } from '../../feature/world.ts';

export type Defaults = 'traditional' | 'datacenter' | 'quagga';

interface Suite {
  readonly daemons: readonly string[];
  readonly defaults: Defaults;
  /** Where its files are. */
  readonly folder: string;
  /** The topology stands for its files, so every address counts as zebra's. */
  readonly fromTopology: boolean;
}

export const FRR_FOLDER = '/etc/frr';
export const QUAGGA_FOLDERS = ['/etc/quagga', '/etc/zebra'];

const SUITE_KEY = 'frr';

/** It has one row, once the service has been started or stopped. */
const SUITE: Table<Suite> = { name: 'frr' };

export const FROM_TOPOLOGY: Suite = {
  daemons: ['zebra', 'ripd', 'ripngd', 'ospfd', 'ospf6d', 'bgpd', 'pimd', 'staticd', 'vrrpd'],
  defaults: 'traditional',
  folder: FRR_FOLDER,
  fromTopology: true,
};

const NOT_STARTED: Suite = { ...FROM_TOPOLOGY, daemons: [], fromTopology: false };

/** Where the topology sets a node up, FRR runs from the start. Elsewhere, as in Kathará, something must start it. */
export function isSetUpByTopology({ plan, config }: LiveNode): boolean {
  if ([FRR_FOLDER, ...QUAGGA_FOLDERS].some((folder) => config.row(FILES, `${folder}/daemons`))) return false;
  const routes = ['rip', 'ospf', 'bgp'].some((key) => key in plan.settings);
  return routes || plan.interfaces.some(({ addresses, dhcp }) => addresses.length > 0 || dhcp);
}

export function startedSuite(config: Config): Suite | undefined {
  return config.row(SUITE, SUITE_KEY);
}

export function suiteOf(node: LiveNode): Suite {
  return startedSuite(node.config) ?? (isSetUpByTopology(node) ? FROM_TOPOLOGY : NOT_STARTED);
}

export function changeSuite(node: LiveNode, fields: Partial<Suite>, origin: Origin): Edit {
  return setRow(SUITE, SUITE_KEY, fields, origin, suiteOf(node));
}

interface Vty {
  readonly hostname?: string;
  readonly password?: string;
  readonly enablePassword?: string;
}

/** The key of what all daemons and vtysh were told. */
export const EVERY_VTY = 'all';

/** By the name of the daemon whose own file set them, or `EVERY_VTY`. */
export const VTYS: Table<Vty> = { name: 'frr vtys' };

export function vtyOf(config: Config, daemon = EVERY_VTY): Vty {
  return { ...config.row(VTYS, EVERY_VTY), ...config.row(VTYS, daemon) };
}

/** FRR's own words, and what to do about it. */
export function notRunning(node: LiveNode, daemon: string): string {
  return `${daemon} is not running. It needs \`${daemon}=yes\` in ${suiteOf(node).folder}/daemons`;
}
