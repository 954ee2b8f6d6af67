// Devices as `ifconfig` and `netstat -i` show them.
import { type DeviceRow, LOOPBACK } from '../../../feature/tables/devices.ts';
import type { Call } from '../../../feature/utility.ts';
import type { Device } from '../../../stack/devices/device.ts';
import { formatAddress, maskOf } from '../../../wire/address.ts';
import { formatMac } from '../../../wire/ethernet.ts';
import type { Ipv6 } from '../../../wire/ipv6-address.ts';
import { addressesOf, ipv6AddressesOf, type ListedAddress } from '../kernel/addresses.ts';
import { allDevices, DEFAULT_QUEUE_LENGTH, mtuOf, rowOf } from '../kernel/devices.ts';

/** A device or an alias. */
interface Shown {
  readonly label: string;
  readonly device: Device;
  readonly row: DeviceRow;
  readonly own: ListedAddress | undefined;
  readonly ipv6: readonly ListedAddress<Ipv6>[];
}

export function listInterfaces(call: Call): Shown[] {
  const shown = allDevices(call.kernel).flatMap((device) => {
    const addresses = addressesOf(call, device);
    const labels = new Set([device.name, ...addresses.map(({ label }) => label)]);
    return [...labels].map((label) => ({
      label,
      device,
      row: rowOf(call, device),
      own: addresses.find((own) => own.label === label),
      ipv6: label === device.name ? ipv6AddressesOf(call, device) : [],
    }));
  });
  return shown.sort((a, b) => a.label.localeCompare(b.label, 'en', { numeric: true }));
}

function flagsOf({ device, row }: Shown): { name: string; bit: number; letter: string }[] {
  const isLoopback = device.name === LOOPBACK;
  const { resolvesNeighbors } = device.link;
  const flags = [
    ['UP', 0x1, 'U', device.enabled],
    ['BROADCAST', 0x2, 'B', !isLoopback && !device.pointToPoint],
    ['LOOPBACK', 0x8, 'L', isLoopback],
    ['POINTOPOINT', 0x10, 'P', device.pointToPoint],
    ['RUNNING', 0x40, 'R', device.up],
    ['NOARP', 0x80, 'O', !isLoopback && !resolvesNeighbors],
    ['PROMISC', 0x100, 'P', row.promiscuous],
    ['MULTICAST', 0x1000, 'M', resolvesNeighbors],
  ] as const;
  return flags.flatMap(([name, bit, letter, isSet]) => (isSet ? { name, bit, letter } : []));
}

const SCOPE_IDS: Readonly<Record<string, string>> = {
  global: '0x0',
  host: '0x10',
  link: '0x20',
  site: '0x40',
};

const SIZES = [1, 2 ** 10, 2 ** 20, 2 ** 30, 2 ** 40];

function formatTraffic(direction: string, packets: number, bytes: number): string {
  const power = [1, 2, 3, 4].findLast((each) => bytes > SIZES[each]) ?? 0;
  const amount = (Math.floor((10 * bytes) / SIZES[power]) / 10).toFixed(1);
  return `${direction} packets ${packets}  bytes ${bytes} (${amount} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]})`;
}

export function formatInterface(shown: Shown): string {
  const { label, device, row, own } = shown;
  const { link } = device;
  const flags = flagsOf(shown);
  const isLoopback = device.name === LOOPBACK;
  const queue = `txqueuelen ${row.queueLength ?? DEFAULT_QUEUE_LENGTH}`;
  const broadcast = isLoopback ? '' : `  broadcast ${formatAddress(own?.broadcast ?? 0)}`;
  const counters = [
    formatTraffic('RX', link.receivedFrames, link.receivedBytes),
    'RX errors 0  dropped 0  overruns 0  frame 0',
    formatTraffic('TX', link.sentFrames, link.sentBytes),
    'TX errors 0  dropped 0 overruns 0  carrier 0  collisions 0',
  ];
  const lines = [
    `${label}: flags=${flags.reduce((sum, { bit }) => sum + bit, 0)}<${flags.map(({ name }) => name).join(',')}>  mtu ${mtuOf(device)}`,
    ...(own
      ? [`inet ${formatAddress(own.address)}  netmask ${formatAddress(maskOf(own.length))}${broadcast}`]
      : []),
    ...shown.ipv6.map(
      ({ address, length, scope }) =>
        `inet6 ${formatAddress(address)}  prefixlen ${length}  scopeid ${SCOPE_IDS[scope]}<${scope}>`,
    ),
    isLoopback ? `loop  ${queue}  (Local Loopback)` : `ether ${formatMac(device.mac)}  ${queue}  (Ethernet)`,
    ...(label === device.name ? counters : []),
  ];
  return `${lines.join('\n        ')}\n\n`;
}

export function formatInterfaceTable(interfaces: readonly Shown[]): string {
  const lines = interfaces.map((shown) => {
    const { label, device } = shown;
    const counts = (frames: number): string => `${String(frames).padStart(8)}      0      0`;
    const { receivedFrames, sentFrames } = device.link;
    const traffic =
      label === device.name
        ? `${counts(receivedFrames)} 0      ${counts(sentFrames)}      0 `
        : '     - no statistics available -'.padEnd(56);
    const letters = flagsOf(shown)
      .map(({ letter }) => letter)
      .sort((a, b) => 'BLMOPRU'.indexOf(a) - 'BLMOPRU'.indexOf(b));
    return `${label.padEnd(15)} ${String(mtuOf(device)).padStart(5)} ${traffic}${letters.join('')}\n`;
  });
  return `Iface             MTU    RX-OK RX-ERR RX-DRP RX-OVR    TX-OK TX-ERR TX-DRP TX-OVR Flg\n${lines.join('')}`;
}
