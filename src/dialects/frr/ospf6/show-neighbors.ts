// `show ipv6 ospf6 neighbor` and `show ipv6 ospf6 interface`.
import { Refused } from '../../../feature/utility.ts';
import { areaIdOf } from '../../../protocols/ospf/config/area-name.ts';
import type { InterfaceConfig } from '../../../protocols/ospf/config/interfaces.ts';
import type { OspfInterface } from '../../../protocols/ospf/neighbors/interface.ts';
import type { Neighbor } from '../../../protocols/ospf/neighbors/neighbor.ts';
import type { Router } from '../../../protocols/ospf/router.ts';
import { SECOND } from '../../../sim/time.ts';
import type { Device } from '../../../stack/devices/device.ts';
import { formatAddress, formatCidr, type Ipv4, isLocalhost } from '../../../wire/address.ts';
import { formatUptime } from '../layout.ts';
import { textOf } from '../ospf/layout.ts';
import type { Line } from '../part.ts';

const STATES: Readonly<Record<string, string>> = {
  Backup: 'BDR',
  'Point-to-point': 'PointToPoint',
  '2-Way': 'Twoway',
  Exchange: 'ExChange',
};

/** With no one to hear, a passive interface on a LAN elects itself. */
function stateOf({ state, broadcast }: OspfInterface): string {
  if (state === 'Passive') return broadcast ? 'DR' : 'PointToPoint';
  return STATES[state] ?? state;
}

function roleOf({ iface, id }: Neighbor): string {
  if (!iface.broadcast) return 'PointToPoint';
  return id === iface.dr ? 'DR' : id === iface.bdr ? 'BDR' : 'DROther';
}

function factsOf(
  neighbor: Neighbor,
): Record<
  'neighborId' | 'deadTime' | 'state' | 'ifState' | 'duration' | 'interfaceName' | 'interfaceState',
  string
> & { priority: number } {
  const { iface, state } = neighbor;
  return {
    neighborId: formatAddress(neighbor.id),
    priority: neighbor.priority,
    deadTime: formatUptime(neighbor.inactivity.remaining),
    state: STATES[state] ?? state,
    ifState: roleOf(neighbor),
    duration: formatUptime(iface.router.now - neighbor.progressAt),
    interfaceName: iface.name,
    interfaceState: stateOf(iface),
  };
}

function briefLine(neighbor: Neighbor): string {
  const { neighborId, priority, deadTime, state, ifState, duration, interfaceName, interfaceState } =
    factsOf(neighbor);
  const start = `${neighborId.padEnd(15)} ${String(priority).padStart(3)} ${deadTime.padStart(11)}`;
  return `${start} ${state.padStart(8)}/${ifState.padEnd(12)} ${duration.padStart(11)} ${interfaceName}[${interfaceState}]`;
}

function choiceLine(neighbor: Neighbor): string {
  const { neighborId, state, duration, interfaceName, interfaceState } = factsOf(neighbor);
  const chosen = [neighbor.dr, neighbor.bdr].map((id) => formatAddress(id).padEnd(15)).join(' ');
  return `${neighborId.padEnd(15)} ${state.padStart(8)}/${duration.padEnd(11)} ${chosen} ${interfaceName}[${interfaceState}]`;
}

function detailLines(neighbor: Neighbor): string[] {
  const { iface, priority, dr, bdr } = neighbor;
  const { neighborId, state, duration } = factsOf(neighbor);
  return [
    ` Neighbor ${neighborId}%${iface.name}`,
    `    Area ${iface.area.name} via interface ${iface.name} (ifindex ${iface.id})`,
    `    His IfIndex: ${neighbor.interfaceId} Link-local address: ${formatAddress(neighbor.address)}`,
    `    State ${state} for a duration of ${duration}`,
    `    His choice of DR/BDR ${formatAddress(dr)}/${formatAddress(bdr)}, Priority ${priority}`,
    `    Summary-List: ${neighbor.exchange.undescribed} LSAs`,
    `    Request-List: ${neighbor.requests.size} LSAs`,
    `    Retrans-List: ${neighbor.retransmissions.size} LSAs`,
  ];
}

interface NeighborValues {
  readonly id?: Ipv4;
  readonly detail?: true;
  readonly drchoice?: true;
  readonly json?: true;
}

export function showNeighbors(
  { interfaces }: Router,
  { id, detail, drchoice, json }: NeighborValues,
): string {
  const all = interfaces.flatMap(({ neighbors }) => neighbors.toSorted((a, b) => a.id - b.id));
  if (json) return JSON.stringify({ neighbors: all.map(factsOf) }, undefined, 2).replaceAll('": ', '":');
  if (detail || id !== undefined)
    return textOf(all.filter((each) => (id ?? each.id) === each.id).flatMap(detailLines));
  if (drchoice)
    return textOf([
      'RouterID           State/Duration    DR              BDR             I/F[State]',
      ...all.map(choiceLine),
    ]);
  return textOf([
    'Neighbor ID     Pri    DeadTime    State/IfState         Duration I/F[State]',
    ...all.map(briefLine),
  ]);
}

/** The loopback has a configuration, but no `iface`. */
function settingLines(config: InterfaceConfig, iface: OspfInterface | undefined): string[] {
  const { mtu, hello, dead, retransmit, authentication } = config;
  const untilHello = iface?.helloTimer.running ? (iface.helloTimer.remaining / SECOND).toFixed(3) : '-';
  const dr = iface?.state === 'Passive' && iface.broadcast ? iface.router.id : iface?.dr;
  return [
    `  Instance ID ${config.instanceId}, Interface MTU ${mtu} (autodetect: ${mtu})`,
    `  MTU mismatch detection: ${config.mtuIgnore ? 'disabled' : 'enabled'}`,
    `  Area ID ${formatAddress(areaIdOf(config.area))}, Cost ${config.cost}`,
    `  State ${iface ? stateOf(iface) : 'Loopback'}, Transmit Delay ${config.transmitDelay} sec, Priority ${config.priority}`,
    '  Timer intervals configured:',
    `   Hello ${hello / SECOND}(${untilHello}), Dead ${dead / SECOND}, Retransmit ${retransmit / SECOND}`,
    `  DR: ${formatAddress(dr ?? 0)} BDR: ${formatAddress(iface?.bdr ?? 0)}`,
    `  Number of I/F scoped LSAs is ${iface?.database!.entries.size ?? 0}`,
    `  Authentication ${authentication.type === 'none' ? 'Trailer is disabled' : 'trailer is enabled with manual key'}`,
  ];
}

function deviceLines({ interfaces, loopbacks, kernel }: Router, device: Device): Line[] {
  const isLoopback = device === kernel.loopback;
  const iface = interfaces.find(({ name }) => name === device.name);
  const config = isLoopback ? loopbacks.at(0) : iface?.config;
  const start = [
    `${device.name} is ${device.up ? 'up' : 'down'}, type ${isLoopback ? 'LOOPBACK' : 'BROADCAST'}`,
    `  Interface ID: ${device.index}`,
  ];
  if (!config) return [...start, '   OSPF not enabled on this interface'];
  const ipv6 = (device.ipv6?.addresses ?? []).filter(({ address }) => !isLocalhost(address));
  return [
    ...start,
    config.network === 'point-to-point' && '  Operating as type POINTOPOINT',
    '  Internet Address:',
    ...device.addresses.map((own) => !isLocalhost(own.address) && `    inet : ${formatCidr(own)}`),
    ...ipv6.map((own) => `    inet6: ${formatCidr(own)}`),
    ...settingLines(config, iface),
  ];
}

export function showInterfaces(router: Router, { name }: { name?: string }): string {
  const { interfaces, loopback } = router.kernel;
  const devices = [...interfaces, loopback].filter((device) => (name ?? device.name) === device.name);
  if (devices.length === 0) throw new Refused(`No such Interface: ${name}`);
  return textOf(devices.flatMap((device) => deviceLines(router, device)));
}
