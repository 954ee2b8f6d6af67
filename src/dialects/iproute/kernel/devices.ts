// What Linux does when a device is changed, whichever program asks.
import { deleteRow, type Edit, indexBy, setRow } from '../../../feature/config.ts';
import { ADDRESSES, addressKey, BY_DEVICE } from '../../../feature/tables/addresses.ts';
import { type DeviceRow, DEVICES, LOOPBACK } from '../../../feature/tables/devices.ts';
import { IPV6_SYSCTLS } from '../../../feature/tables/ipv6-sysctls.ts';
import { sysctlOn } from '../../../feature/tables/sysctls.ts';
import { QDISCS } from '../../../feature/tables/qdiscs.ts';
import type { Call } from '../../../feature/utility.ts';
import { forgetPort } from '../../../protocols/switching/tables.ts';
import type { Device } from '../../../stack/devices/device.ts';
import type { Kernel } from '../../../stack/kernel.ts';
import type { Mac } from '../../../wire/ethernet.ts';
import { MAX_IPV4_PACKET, MIN_MTU } from '../../../wire/ipv4.ts';
import { KernelError } from './errors.ts';
import { routesLostWith } from './routes.ts';

export const MAX_NAME_LENGTH = 15;
export const DEFAULT_QUEUE_LENGTH = 1000;
const LOOPBACK_MTU = 65536;

const BY_MASTER = indexBy(DEVICES, ({ master }) => master);

export function allDevices(kernel: Kernel): Device[] {
  return [kernel.loopback, ...kernel.interfaces];
}

/** An alias, such as `eth0:1`, stands for its device. */
export function findDevice(kernel: Kernel, name: string): Device | undefined {
  return kernel.interface(name) ?? kernel.interface(name.split(':')[0]);
}

export function rowOf({ node }: Call, device: Device): DeviceRow {
  return node.config.row(DEVICES, device.name)!;
}

/** Linux counts from 1, at the loopback. */
export function indexOf(device: Device): number {
  return device.index + 1;
}

/** Linux's loopback claims one byte more than a packet can have. */
export function mtuOf({ name, mtu }: Device): number {
  return name === LOOPBACK && mtu === MAX_IPV4_PACKET ? LOOPBACK_MTU : mtu;
}

export function checkHardware({ mtu, mac }: Partial<DeviceRow>): void {
  if (mac !== undefined && !isUnicast(mac)) throw new KernelError('EADDRNOTAVAIL');
  if (mtu !== undefined && mtu < MIN_MTU) throw new KernelError('EINVAL', 'mtu less than device minimum');
  if (mtu !== undefined && mtu > MAX_IPV4_PACKET)
    throw new KernelError('EINVAL', 'mtu greater than device maximum');
}

function isUnicast(mac: Mac): boolean {
  return mac !== 0 && Math.floor(mac / 2 ** 40) % 2 === 0;
}

/** Whether frames that one device sends pass through another. */
function standsOn(kernel: Kernel, upper: Device, lower: Device): boolean {
  const { link } = upper;
  const isBelow = (other: Device): boolean =>
    other === link.lower || (!!link.master && other.master === link.master);
  return (
    upper === lower || kernel.interfaces.some((other) => isBelow(other) && standsOn(kernel, other, lower))
  );
}

function checkMaster(kernel: Kernel, device: Device, master: Device): void {
  if (!master.link.master) throw new KernelError('EOPNOTSUPP');
  if (device.link.master) throw new KernelError('ELOOP', 'Can not enslave a bridge to a bridge');
  if (device.name === LOOPBACK) throw new KernelError('EINVAL');
  if (standsOn(kernel, device, master)) throw new KernelError('EBUSY');
}

function lostWhenDown(call: Call, device: Device): Edit[] {
  const { config } = call.node;
  const keeps = !device.enabled || sysctlOn(config, IPV6_SYSCTLS.keepAddresses, device.name);
  const addresses = keeps ? [] : config.indexed(BY_DEVICE).of(device.name);
  return [
    ...routesLostWith(call, device),
    ...addresses
      .filter(({ transient }) => transient)
      .map((row) => deleteRow(ADDRESSES, addressKey(row), call.origin)),
  ];
}

export function changeDevice(call: Call, device: Device, change: Partial<DeviceRow>): void {
  const fields =
    device.name === LOOPBACK && change.mtu === LOOPBACK_MTU ? { ...change, mtu: MAX_IPV4_PACKET } : change;
  checkHardware(fields);
  if (fields.master !== undefined) checkMaster(call.kernel, device, call.kernel.interface(fields.master)!);
  const leaves = 'master' in fields && fields.master !== rowOf(call, device).master && !device.link.master;
  const forgotten = leaves ? forgetPort(call.node.config, device.name, call.origin) : [];
  const lost = fields.up === false ? lostWhenDown(call, device) : [];
  call.apply([setRow(DEVICES, device.name, fields, call.origin), ...lost, ...forgotten]);
}

export function deleteDevice(call: Call, device: Device): void {
  const { config } = call.node;
  if (device.port || device.name === LOOPBACK) throw new KernelError('EOPNOTSUPP');
  for (const upper of call.kernel.interfaces) if (upper.link.lower === device) deleteDevice(call, upper);
  const addresses = config.indexed(BY_DEVICE).of(device.name);
  const members = config.indexed(BY_MASTER).of(device.name);
  call.apply([
    ...routesLostWith(call, device),
    ...addresses.map((row) => deleteRow(ADDRESSES, addressKey(row), call.origin)),
    ...members.map(({ name }) => setRow(DEVICES, name, { master: undefined }, call.origin)),
    ...[device, ...members].flatMap(({ name }) => forgetPort(config, name, call.origin)),
    deleteRow(QDISCS, device.name, call.origin),
    deleteRow(DEVICES, device.name, call.origin),
  ]);
}
