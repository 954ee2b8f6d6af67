import { type Command, nodeCommand } from '../../../feature/command.ts';
import { SECOND } from '../../../sim/time.ts';
import type { Kernel } from '../../../stack/kernel.ts';
import { formatRuns } from '../../../text/words.ts';
import { formatMac } from '../../../wire/ethernet.ts';
import { type Bridge, bridgesOf } from '../bridge.ts';
import type { BridgePort, PortState } from '../port.ts';
import { Subinterface } from '../subinterface.ts';
import type { Role } from '../stp/tree.ts';

interface StpRow {
  port: string;
  state: PortState;
  /** `none` where the spanning tree is off. */
  role: Role | 'none';
  cost: number;
  bridge: string;
  protocol?: 'stp' | 'rstp';
  edge?: true;
  /** The bridge that speaks for the port's segment. */
  designated?: string;
}

function stpRow({ tree, own }: Bridge, port: BridgePort): StpRow {
  const view = tree?.view(port);
  return {
    port: port.name,
    state: port.state,
    role: view?.role ?? (port.active ? 'none' : 'disabled'),
    cost: port.cost,
    bridge: own.name,
    protocol: view && (view.rapid ? 'rstp' : 'stp'),
    edge: view?.edge || undefined,
    designated: view?.vector.bridge,
  };
}

function bridgeRow({ own, id, tree, settings }: Bridge): object {
  return {
    bridge: own.name,
    id,
    protocol: settings.stp ? (settings.rapid ? 'rstp' : 'stp') : 'none',
    isRoot: tree && tree.root === id,
    root: tree?.root,
    cost: tree?.rootCost,
    rootPort: tree?.rootPort?.name,
    changes: tree?.changes,
  };
}

export function learnedRows(kernel: Kernel): object[] {
  return bridgesOf(kernel)
    .flatMap(({ addresses }) => addresses.entries())
    .filter(({ kind }) => kind !== 'local')
    .map(({ mac, vlan, port, age }) => ({
      switch: kernel.name,
      mac: formatMac(mac),
      vlan: vlan || undefined,
      port: port.name,
      age: age === undefined ? null : age / SECOND,
    }));
}

export function formatVlans(vlans: readonly number[]): string {
  return formatRuns(vlans.toSorted((a, b) => a - b)).join(',');
}

interface VlanRow {
  vlan: number;
  untagged: string[];
  tagged: string[];
  /** The node's own devices in it. */
  interfaces: string[];
}

function vlanRows(kernel: Kernel): VlanRow[] {
  const rows = new Map<number, VlanRow>();
  const rowOf = (vlan: number): VlanRow => {
    if (!rows.has(vlan)) rows.set(vlan, { vlan, untagged: [], tagged: [], interfaces: [] });
    return rows.get(vlan)!;
  };
  for (const { ports } of bridgesOf(kernel).filter(({ settings }) => settings.vlanFiltering)) {
    for (const { tags, name } of ports)
      for (const [vlan, isTagged] of tags) rowOf(vlan)[isTagged ? 'tagged' : 'untagged'].push(name);
  }
  for (const { link, name } of kernel.interfaces)
    if (link instanceof Subinterface) rowOf(link.id).interfaces.push(name);
  return [...rows.values()].sort((a, b) => a.vlan - b.vlan);
}

export const commands: Command[] = [
  nodeCommand({
    usage: 'show stp',
    summary: "each switch port's state and role in the spanning tree",
    run: ({ kernel }) =>
      bridgesOf(kernel).flatMap((bridge) => bridge.ports.map((port) => stpRow(bridge, port))),
  }),
  nodeCommand({
    usage: 'show bridge',
    summary: "a switch's ID, and its way to the root",
    run: ({ kernel }) => bridgesOf(kernel).map(bridgeRow),
  }),
  nodeCommand({
    usage: 'show vlan',
    summary: 'the ports and interfaces in each VLAN',
    run: ({ kernel }) => vlanRows(kernel),
  }),
  nodeCommand({
    usage: 'clear mac',
    summary: 'make a switch forget the addresses that it has learned',
    run: ({ kernel }) => bridgesOf(kernel).forEach(({ addresses }) => addresses.forgetAll()),
  }),
];
