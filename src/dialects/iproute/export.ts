// The commands that give a real Linux a node's tunnels, bridge, subinterfaces and virtual routers.
import type { Config } from '../../feature/config.ts';
import { addressesByDevice } from '../../feature/tables/addresses.ts';
import { type DeviceRow, DEVICES } from '../../feature/tables/devices.ts';
import {
  BRIDGE_DEFAULTS,
  type BridgeSettings,
  isBridge,
  isVlan,
  type Membership,
} from '../../protocols/switching/settings.ts';
import { BRIDGE_PORTS, membershipOf } from '../../protocols/switching/tables.ts';
import { carriesFrames, isTunnelRow, type TunnelSettings } from '../../protocols/tunnels/links.ts';
import { VIRTUAL_ROUTERS } from '../../protocols/vrrp/tables.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import { subnetOf } from '../../stack/devices/device.ts';
import { spaced } from '../../text/words.ts';
import { contains, formatAddress, formatCidr } from '../../wire/address.ts';
import { formatMac } from '../../wire/ethernet.ts';
import { DEFAULT_VLAN } from '../../wire/vlan.ts';
import { virtualMac } from '../../wire/vrrp.ts';
import { CENTISECOND } from './bridge/bridges.ts';

const LONGEST_MAX_AGE: Nanos = 40 * SECOND;

function bridgeOptions(bridge: BridgeSettings): string {
  const timer = (option: string, key: 'hello' | 'maxAge' | 'forwardDelay' | 'ageing'): string | false => {
    const time = key === 'maxAge' ? Math.min(bridge.maxAge, LONGEST_MAX_AGE) : bridge[key];
    return time !== BRIDGE_DEFAULTS[key] && `${option} ${Math.round(time / CENTISECOND)}`;
  };
  return spaced(
    `stp_state ${Number(bridge.stp)}`,
    bridge.priority !== BRIDGE_DEFAULTS.priority && `priority ${bridge.priority}`,
    timer('hello_time', 'hello'),
    timer('max_age', 'maxAge'),
    timer('forward_delay', 'forwardDelay'),
    timer('ageing_time', 'ageing'),
    bridge.vlanFiltering && 'vlan_filtering 1',
    'mcast_snooping 0',
  );
}

function tunnelOptions({ kind, local, remote, ttl, key, checksummed, port }: TunnelSettings): string {
  return spaced(
    key !== undefined && `${kind === 'vxlan' ? 'id' : 'key'} ${key}`,
    `local ${formatAddress(local)}`,
    kind === 'vxlan' ? `dstport ${port}` : `remote ${formatAddress(remote)}`,
    `ttl ${ttl}`,
    checksummed && 'csum',
  );
}

/** A new port is in VLAN 1 already. `target` names the port, or the bridge's own side. */
function vlanCommands({ pvid, untagged, tagged }: Membership, target: string): string[] {
  const all = [...untagged, ...tagged];
  const isAsNew = (id: number): boolean => id === DEFAULT_VLAN && id === pvid && untagged.includes(id);
  return [
    ...(all.includes(DEFAULT_VLAN) ? [] : [`bridge vlan del vid ${DEFAULT_VLAN} ${target}`]),
    ...all
      .filter((id) => !isAsNew(id))
      .map((id) =>
        spaced(
          `bridge vlan add vid ${id}`,
          target,
          id === pvid && 'pvid',
          untagged.includes(id) && 'untagged',
        ),
      ),
  ];
}

/** A node's devices, under names that Linux takes. */
export class LinuxDevices {
  private readonly rows: readonly DeviceRow[];
  private readonly names = new Map<string, string>();

  /** `portName` is given the place of each of the node's ports. */
  constructor(
    private readonly config: Config,
    portName: (index: number) => string,
  ) {
    this.rows = [...config.rows(DEVICES).values()];
    const counts = new Map<string, number>();
    for (const row of this.rows) {
      const { name, link } = row;
      const index = counts.get(link.kind) ?? 0;
      counts.set(link.kind, index + 1);
      if (link.kind === 'port') this.names.set(name, portName(index));
      // Linux keeps gre0 and gretap0 for itself.
      else if (isTunnelRow(row)) this.names.set(name, `${link.kind}${index + 1}`);
      else if (isVlan(link)) this.names.set(name, `${this.nameOf(link.parent)}.${link.id}`);
    }
  }

  readonly nameOf = (device: string): string => this.names.get(device) ?? device;

  /** Makes all that is not a port. Addresses are left to the caller, but for a virtual router's. */
  commands(): string[] {
    return [...this.rows.flatMap((row) => this.make(row)), ...this.virtualRouters()];
  }

  /** What will differ on Linux. */
  differences(): string[] {
    const isRapid = this.rows.some(({ link }) => isBridge(link) && link.stp && link.rapid);
    const refuses = [...this.config.rows(VIRTUAL_ROUTERS).values()].some(({ accept }) => !accept);
    return [
      ...(isRapid ? ['Linux has no rapid spanning tree, so the switches run the classic one'] : []),
      ...(refuses ? ["FRR's virtual routers always accept packets for their addresses"] : []),
    ];
  }

  private make(row: DeviceRow): string[] {
    const { link, mac, mtu } = row;
    const name = this.nameOf(row.name);
    const add = (type: string, hasMac = true): string =>
      spaced(`ip link add name ${name}`, hasMac && `address ${formatMac(mac)}`, `mtu ${mtu}`, type);
    const up = row.up ? [`ip link set dev ${name} up`] : [];
    if (isBridge(link))
      return [add(`type bridge ${bridgeOptions(link)}`), ...this.joinPorts(row, link), ...up];
    if (isVlan(link)) return [add(`link ${this.nameOf(link.parent)} type vlan id ${link.id}`), ...up];
    if (!isTunnelRow(row)) return [];
    const { kind, peers = [] } = row.link;
    return [
      add(`type ${kind} ${tunnelOptions(row.link)}`, carriesFrames(kind)),
      ...peers.map(
        (peer) => `bridge fdb append ${formatMac(peer.mac)} dev ${name} dst ${formatAddress(peer.remote)}`,
      ),
      ...up,
    ];
  }

  private joinPorts({ name: bridge }: DeviceRow, { vlanFiltering }: BridgeSettings): string[] {
    const vlans = (device: string, target: string): string[] =>
      vlanFiltering ? vlanCommands(membershipOf(this.config, device), target) : [];
    const ports = this.rows
      .filter(({ master }) => master === bridge)
      .flatMap(({ name }) => {
        const { cost, priority, guard } = this.config.row(BRIDGE_PORTS, name)!;
        const dev = `dev ${this.nameOf(name)}`;
        const options = spaced(
          `cost ${cost}`,
          priority !== undefined && `priority ${priority}`,
          guard && 'guard on',
        );
        return [
          `ip link set ${dev} master ${bridge}`,
          `bridge link set ${dev} ${options}`,
          ...vlans(name, dev),
        ];
      });
    return [...ports, ...vlans(bridge, `dev ${bridge} self`)];
  }

  /** FRR wants a macvlan for each. Only the master's is to answer ARP for its address, and no route may lead into a backup's. */
  private virtualRouters(): string[] {
    const own = addressesByDevice(this.config);
    const macvlans = [...this.config.rows(VIRTUAL_ROUTERS).values()].flatMap(
      ({ dev, id, addresses }, index) => {
        const name = `vrrp${index + 1}`;
        return [
          `ip link add name ${name} address ${formatMac(virtualMac(id))} link ${this.nameOf(dev)} type macvlan mode bridge`,
          ...addresses.map(({ address }) => {
            const length = own.get(dev)?.find((each) => contains(subnetOf(each), address))?.length ?? 32;
            return `ip address add ${formatCidr({ address, length })} dev ${name} noprefixroute`;
          }),
          `ip link set dev ${name} up`,
        ];
      },
    );
    return macvlans.length === 0 ? [] : ['sysctl -w net.ipv4.conf.all.arp_ignore=1', ...macvlans];
  }
}
