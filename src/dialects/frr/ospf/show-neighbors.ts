// `show ip ospf neighbor` and `show ip ospf interface`.
import { Refused } from '../../../feature/utility.ts';
import { areaIdOf } from '../../../protocols/ospf/config/area-name.ts';
import { DEFAULT_BANDWIDTH, type InterfaceConfig } from '../../../protocols/ospf/config/interfaces.ts';
import type { InterfaceState, OspfInterface } from '../../../protocols/ospf/neighbors/interface.ts';
import type { Neighbor } from '../../../protocols/ospf/neighbors/neighbor.ts';
import type { Router } from '../../../protocols/ospf/router.ts';
import { MILLISECOND, SECOND } from '../../../sim/time.ts';
import { type Device, subnetOf } from '../../../stack/devices/device.ts';
import { formatAddress, formatCidr, type Ipv4, lastAddressOf, UNSPECIFIED } from '../../../wire/address.ts';
import type { Line } from '../part.ts';
import { describeArea, formatOptions, formatTimer, textOf } from './layout.ts';

const HEADING =
  'Neighbor ID     Pri State           Up Time         Dead Time Address         Interface                        RXmtL RqstL DBsmL';
const NETWORK_TYPES = {
  broadcast: 'BROADCAST',
  'point-to-point': 'POINTOPOINT',
  'point-to-multipoint': 'POINTOMULTIPOINT',
  virtual: 'VIRTUALLINK',
  loopback: 'LOOPBACK',
};
const AUTHENTICATIONS: Partial<Record<string, string[]>> = {
  none: [],
  simple: ['Simple password authentication enabled'],
  md5: ['Cryptographic authentication enabled', 'Algorithm:MD5'],
};

function roleOf({ iface, address }: Neighbor): string {
  if (iface.config.network === 'point-to-point') return '-';
  if (address === iface.dr) return 'DR';
  return address === iface.bdr ? 'Backup' : 'DROther';
}

function stateOf(neighbor: Neighbor): string {
  return `${neighbor.state}/${roleOf(neighbor)}`;
}

function nameOf({ name, address, config }: OspfInterface): string {
  return config.virtual ? name : `${name}:${formatAddress(address)}`;
}

function neighborsAsJson(neighbors: readonly Neighbor[]): string {
  const byId: Record<string, object[]> = {};
  for (const neighbor of neighbors) {
    const { id, priority, state, address, iface, inactivity, progressAt } = neighbor;
    const [up, dead] = [iface.router.now - progressAt, inactivity.remaining];
    (byId[formatAddress(id)] ??= []).push({
      priority,
      state: stateOf(neighbor),
      nbrPriority: priority,
      nbrState: stateOf(neighbor),
      converged: state,
      role: roleOf(neighbor),
      upTimeInMsec: Math.floor(up / MILLISECOND),
      deadTimeMsecs: Math.floor(dead / MILLISECOND),
      upTime: formatTimer(up),
      deadTime: formatTimer(dead),
      address: formatAddress(address),
      ifaceAddress: formatAddress(address),
      ifaceName: nameOf(iface),
      retransmitCounter: neighbor.retransmissions.size,
      requestCounter: neighbor.requests.size,
      dbSummaryCounter: neighbor.exchange.undescribed,
    });
  }
  return JSON.stringify({ neighbors: byId }, undefined, 2);
}

function neighborRow(neighbor: Neighbor): string {
  const { id, priority, address, iface, progressAt, inactivity, retransmissions, requests, exchange } =
    neighbor;
  return [
    formatAddress(id).padEnd(15),
    String(priority).padStart(3),
    stateOf(neighbor).padEnd(15),
    formatTimer(iface.router.now - progressAt).padEnd(15),
    formatTimer(inactivity.remaining).padStart(9),
    formatAddress(address).padEnd(15),
    nameOf(iface).padEnd(32),
    ...[retransmissions.size, requests.size, exchange.undescribed].map((count) => String(count).padStart(5)),
  ].join(' ');
}

function neighborDetail(neighbor: Neighbor): string[] {
  const { iface, exchange } = neighbor;
  const options = iface.area.packetOptions;
  const details = [
    `In the area ${describeArea(iface.area)} via interface ${iface.name}`,
    `Neighbor priority is ${neighbor.priority}, State is ${stateOf(neighbor)}, ${neighbor.stateChanges} state changes`,
    'Most recent state change statistics:',
    `  Progressive change ${formatTimer(iface.router.now - neighbor.progressAt)} ago`,
    `DR is ${formatAddress(neighbor.dr)}, BDR is ${formatAddress(neighbor.bdr)}`,
    `Options ${options} ${formatOptions(options)}`,
    `Dead timer due in ${formatTimer(neighbor.inactivity.remaining)}`,
    `Database Summary List ${exchange.undescribed}`,
    `Link State Request List ${neighbor.requests.size}`,
    `Link State Retransmission List ${neighbor.retransmissions.size}`,
  ];
  const heading = ` Neighbor ${formatAddress(neighbor.id)}, interface address ${formatAddress(neighbor.address)}`;
  return [heading, ...details.map((line) => `    ${line}`), ''];
}

interface NeighborValues {
  readonly name?: string;
  readonly id?: Ipv4;
  readonly detail?: true;
  readonly json?: true;
}

export function showNeighbors(
  { interfaces, kernel }: Router,
  { name, id, detail, json }: NeighborValues,
): string {
  const chosen = interfaces.filter((iface) => (name ?? iface.name) === iface.name);
  if (name !== undefined && chosen.length === 0 && !kernel.interface(name))
    throw new Refused('No such interface.');
  const neighbors = chosen
    .flatMap((iface) => iface.neighbors)
    .filter((neighbor) => (id ?? neighbor.id) === neighbor.id);
  if (json) return neighborsAsJson(neighbors);
  if (detail || id !== undefined) return textOf([...neighbors.flatMap(neighborDetail), '']);
  return textOf(['', HEADING, ...neighbors.map(neighborRow), '']);
}

/** FRR's passive interface elects itself. */
function stateName({ state, broadcast }: OspfInterface): InterfaceState | 'Point-To-Point' {
  if (state === 'Passive') return broadcast ? 'DR' : 'Point-To-Point';
  return state === 'Point-to-point' ? 'Point-To-Point' : state;
}

function electionLines(iface: OspfInterface | undefined): Line[] {
  const idAt = (address: Ipv4): string =>
    formatAddress(iface?.neighbors.find((neighbor) => neighbor.address === address)?.id ?? iface!.router.id);
  const { bdr = UNSPECIFIED, length = 0 } = iface ?? {};
  const dr = iface && stateName(iface) === 'DR' ? iface.handle : (iface?.dr ?? UNSPECIFIED);
  return [
    dr !== UNSPECIFIED &&
      `Designated Router (ID) ${idAt(dr)} Interface Address ${formatCidr({ address: dr, length })}`,
    bdr === UNSPECIFIED
      ? 'No backup designated router on this network'
      : `Backup Designated Router (ID) ${idAt(bdr)}, Interface Address ${formatAddress(bdr)}`,
  ];
}

function membershipsOf(iface: OspfInterface | undefined): string {
  if (!iface?.speaking || iface.config.virtual) return '<None>';
  return `OSPFAllRouters${iface.state === 'DR' || iface.state === 'Backup' ? ' OSPFDesignatedRouters' : ''}`;
}

/** An address of the loopback has a configuration, but no interface. */
function addressLines(router: Router, config: InterfaceConfig, iface?: OspfInterface): Line[] {
  const { virtual, hello, dead, retransmit } = config;
  const far = virtual
    ? `Peer ${formatAddress(virtual.address)}`
    : `Broadcast ${formatAddress(lastAddressOf(subnetOf(config)))}`;
  const neighbors = iface?.neighbors ?? [];
  const lines = [
    `Internet Address ${formatCidr(config)}, ${far}, Area ${describeArea(router.areas.get(areaIdOf(config.area))!)}`,
    `MTU mismatch detection: ${config.mtuIgnore && !virtual ? 'disabled' : 'enabled'}`,
    `Router ID ${formatAddress(router.id)}, Network Type ${NETWORK_TYPES[config.network]}, Cost: ${config.cost}`,
    `Transmit Delay is ${config.transmitDelay} sec, State ${iface ? stateName(iface) : 'Loopback'}, Priority ${config.priority}`,
    ...electionLines(iface),
    `Multicast group memberships: ${membershipsOf(iface)}`,
    `Timer intervals configured, Hello ${hello / SECOND}s, Dead ${dead / SECOND}s, Wait ${dead / SECOND}s, Retransmit ${retransmit / SECOND}`,
    config.passive
      ? '  No Hellos (Passive interface)'
      : `  Hello due in ${formatTimer(iface?.helloTimer.remaining ?? Infinity)}`,
    `Neighbor Count is ${neighbors.length}, Adjacent neighbor count is ${neighbors.filter(({ full }) => full).length}`,
    ...(AUTHENTICATIONS[config.authentication.type] ?? []),
  ];
  return lines.map((line) => line && `  ${line}`);
}

function deviceLines(router: Router, device: Device, asked: boolean): Line[] {
  const { name, up, enabled, index, mtu } = device;
  const isLoopback = device === router.kernel.loopback;
  const own = router.interfaces.filter(
    (iface) => iface.name === name && iface.config.address !== UNSPECIFIED,
  );
  const addresses = isLoopback
    ? router.loopbacks.map((config) => addressLines(router, config))
    : own.map((iface) => addressLines(router, iface.config, iface));
  if (addresses.length === 0 && !asked) return [];
  const flags = [
    enabled && 'UP',
    isLoopback ? 'LOOPBACK' : 'BROADCAST',
    up && 'RUNNING',
    !isLoopback && 'MULTICAST',
  ];
  const bandwidth = isLoopback ? 0 : (router.config.bandwidths.get(name) ?? DEFAULT_BANDWIDTH);
  const heading = [
    `${name} is ${up ? 'up' : 'down'}`,
    `  ifindex ${index + 1}, MTU ${mtu} bytes, BW ${bandwidth} Mbit <${flags.filter(Boolean).join(',')}>`,
  ];
  if (addresses.length === 0) return [...heading, '  OSPF not enabled on this interface'];
  return [...heading, ...(up ? addresses.flat() : ['  OSPF is enabled, but not running on this interface'])];
}

function virtualLinkLines(iface: OspfInterface): Line[] {
  return [
    `${iface.name} is ${iface.speaking ? 'up' : 'down'}`,
    `  ifindex 0, MTU ${iface.config.mtu} bytes, BW 0 Mbit <${iface.speaking ? 'UP' : ''}>`,
    ...(iface.speaking ? addressLines(iface.router, iface.config, iface) : []),
  ];
}

export function showInterfaces(router: Router, { name }: { name?: string }): string {
  const { kernel, interfaces } = router;
  const isChosen = (each: { name: string }): boolean => (name ?? each.name) === each.name;
  const lines = [
    ...interfaces.filter((iface) => iface.config.virtual && isChosen(iface)).flatMap(virtualLinkLines),
    ...[...kernel.interfaces, kernel.loopback]
      .filter(isChosen)
      .flatMap((device) => deviceLines(router, device, name !== undefined)),
  ];
  return textOf([...(name !== undefined && lines.length === 0 ? ['No such interface name'] : lines), '']);
}
