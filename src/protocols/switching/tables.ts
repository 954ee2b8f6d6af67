import { type Config, deleteRow, type Edit, type Origin, type Table } from '../../feature/config.ts';
import { DEVICES } from '../../feature/tables/devices.ts';
import { bridgePortOf } from './bridge.ts';
import {
  accessTo,
  type BridgeSettings,
  type FixedMac,
  isBridge,
  type Membership,
  type PortSettings,
} from './settings.ts';

/** By the name of a bridge's port, or of the bridge for its own side. A port without a row has the defaults. */
export const BRIDGE_PORTS: Table<PortSettings> = {
  name: 'bridge ports',
  realize(changes, { kernel }) {
    for (const { key, after = {} } of changes) {
      const device = kernel.interface(key);
      const port = device && bridgePortOf(device);
      port?.bridge.configurePort(port, after);
    }
  },
};

/** The static and permanent entries of the bridges' databases, by `fixedMacKey`. */
export const FIXED_MACS: Table<FixedMac> = {
  name: 'fixed MAC addresses',
  realize(changes, { kernel }) {
    for (const { key, before, after } of changes) {
      const device = kernel.interface((after ?? before)!.dev);
      const port = device && bridgePortOf(device);
      port?.bridge.setFixedMac(port, key, after);
    }
  },
};

export function fixedMacKey({ dev, mac, vlan }: Omit<FixedMac, 'local'>): string {
  return `${dev} ${mac} ${vlan}`;
}

/** A port that leaves its bridge loses its settings and its fixed addresses. */
export function forgetPort(config: Config, dev: string, origin: Origin | undefined): Edit[] {
  const macs = [...config.rows(FIXED_MACS)].filter(([, row]) => row.dev === dev);
  return [deleteRow(BRIDGE_PORTS, dev, origin), ...macs.map(([key]) => deleteRow(FIXED_MACS, key, origin))];
}

/** The bridge that a device is, or is a port of. */
export function bridgeOver(config: Config, dev: string): { name: string; link: BridgeSettings } | undefined {
  const name = config.row(DEVICES, dev)?.master ?? dev;
  const link = config.row(DEVICES, name)?.link;
  return link && isBridge(link) ? { name, link } : undefined;
}

export function membershipOf(config: Config, dev: string): Membership {
  return config.row(BRIDGE_PORTS, dev)?.vlans ?? accessTo(bridgeOver(config, dev)!.link.defaultVlan);
}
