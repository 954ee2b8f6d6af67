// What Linux does when an address comes or goes.
import { deleteRow } from '../../../feature/config.ts';
import {
  addAddress,
  ADDRESSES,
  addressKey,
  type AddressRow,
  isIpv4Row,
  isIpv6Row,
} from '../../../feature/tables/addresses.ts';
import { LOOPBACK } from '../../../feature/tables/devices.ts';
import { IPV4_SYSCTLS, sysctlOn } from '../../../feature/tables/sysctls.ts';
import type { Call } from '../../../feature/utility.ts';
import { type Assigned, type Device, subnetOf } from '../../../stack/devices/device.ts';
import type { OwnAddress } from '../../../stack/ipv6/own-address.ts';
import {
  type Address,
  type Ipv4,
  isMulticast,
  lastAddressOf,
  LOCALHOST,
  UNSPECIFIED,
} from '../../../wire/address.ts';
import { type Ipv6, IPV6_ANY, IPV6_LOCALHOST, SCOPE, scopeOf } from '../../../wire/ipv6-address.ts';
import { KernelError } from './errors.ts';
import { routesFrom, routesLostWith } from './routes.ts';

export interface ListedAddress<Kind extends Address = Ipv4> extends AddressRow<Kind> {
  readonly label: string;
  readonly scope: string;
  /** Another address of its device, in the same subnet, came first. */
  readonly secondary: boolean;
  /** A daemon gave it, such as a DHCP client. */
  readonly dynamic: boolean;
  /** IPv6's alone. */
  readonly live?: OwnAddress;
}

const LOCALHOST_ROW: AddressRow = { dev: LOOPBACK, address: LOCALHOST, length: 8, scope: 'host' };

function ownOf({ name, addresses }: Device): readonly Assigned[] {
  return name === LOOPBACK ? [LOCALHOST_ROW, ...addresses] : addresses;
}

/** Those of a device's addresses that share a subnet with one of these. */
function beside(device: Device, addresses: readonly Address[]): Assigned[] {
  const wanted = new Set(addresses);
  const all = ownOf(device);
  const subnets = new Set(all.filter(({ address }) => wanted.has(address)).map(subnetOf));
  return all.filter((own) => subnets.has(subnetOf(own)));
}

/** A device's addresses in Linux's order, with the secondary ones last. With `near`, only those of their subnets. */
export function addressesOf({ node }: Call, device: Device, near?: readonly Address[]): ListedAddress[] {
  const dev = device.name;
  const subnets = new Set<number>();
  const listed = (near ? beside(device, near) : ownOf(device)).map((own) => {
    const row =
      own === LOCALHOST_ROW ? LOCALHOST_ROW : node.config.row(ADDRESSES, addressKey({ ...own, dev }));
    const secondary = subnets.has(subnetOf(own));
    subnets.add(subnetOf(own));
    const given = row ?? { ...own, dev, broadcast: broadcastOf(own) };
    return {
      label: dev,
      scope: 'global',
      ...given,
      address: own.address,
      peer: own.peer,
      secondary,
      dynamic: !row,
    };
  });
  return listed.sort((a, b) => Number(a.secondary) - Number(b.secondary));
}

const SCOPE_NAMES: Readonly<Record<number, string>> = { [SCOPE.link]: 'link', [SCOPE.site]: 'site' };

/** In Linux's order: the widest scope first, and then the newest. */
export function ipv6AddressesOf({ node }: Call, device: Device, only?: Address): ListedAddress<Ipv6>[] {
  const dev = device.name;
  const common = { dev, label: dev, secondary: false };
  const listed = (device.ipv6?.addresses ?? [])
    .filter(({ address }) => address === (only ?? address))
    .map((live) => {
      const { address, length, unrouted, nodad } = live;
      const dynamic =
        live.origin !== 'automatic' && !node.config.row(ADDRESSES, addressKey({ address, length, dev }));
      const scope = SCOPE_NAMES[scopeOf(address)] ?? 'global';
      return { ...common, address, length, unrouted, nodad, scope, dynamic, live };
    });
  listed.reverse().sort((a, b) => scopeOf(b.address) - scopeOf(a.address));
  const localhost = { ...common, address: IPV6_LOCALHOST, length: 128, scope: 'host', dynamic: false };
  return dev === LOOPBACK && device.ipv6 ? [...listed, localhost] : listed;
}

export function broadcastOf(own: Assigned): Ipv4 | undefined {
  return own.length < 31 ? lastAddressOf(subnetOf(own)) : undefined;
}

/** The length of an address's class, which older programs assume. */
export function classfulLength(address: Ipv4): number {
  const first = address >>> 24;
  if (first < 128) return first === 0 ? 0 : 8;
  return first < 192 ? 16 : first < 224 ? 24 : 32;
}

function assignIpv6(call: Call, row: AddressRow<Ipv6>, mayReplace: boolean): void {
  const device = call.kernel.interface(row.dev)!;
  if (row.address === IPV6_ANY || isMulticast(row.address)) throw new KernelError('EADDRNOTAVAIL');
  if (device.tuning.ipv6.enabled === false)
    throw new KernelError('EACCES', 'ipv6: IPv6 is disabled on this device');
  if (!ipv6AddressesOf(call, device, row.address).some(({ address }) => address === row.address))
    return call.apply([addAddress({ ...row, transient: true }, call.origin)]);
  if (!mayReplace) throw new KernelError('EEXIST', 'ipv6: address already assigned');
}

export function assign(call: Call, row: AddressRow<Address>, mayReplace = false): void {
  if (isIpv6Row(row)) return assignIpv6(call, row, mayReplace);
  if (row.address === UNSPECIFIED) return;
  if (isMulticast(row.address)) throw new KernelError('EINVAL');
  const key = addressKey(row);
  if (key === addressKey(LOCALHOST_ROW) || call.node.config.row(ADDRESSES, key)) {
    if (mayReplace) return;
    throw new KernelError('EEXIST', 'ipv4: Address already assigned');
  }
  call.apply([addAddress(row, call.origin)]);
}

export function unassign(call: Call, device: Device, addresses: readonly ListedAddress<Address>[]): void {
  unassignIpv4(
    call,
    device,
    addresses.filter((own): own is ListedAddress => isIpv4Row(own)),
  );
  const gone = addresses.filter(({ live }) => live);
  if (gone.length === 0) return;
  call.apply(gone.map((own) => deleteRow(ADDRESSES, addressKey(own), call.origin)));
  // Leases and the addresses that the node made itself are in no table.
  call.kernel.ipv6.changeAddresses(device, gone, []);
  device.ipv6?.remove((own) => gone.some(({ live }) => live === own));
  device.ipv6?.publish(true);
}

/** A primary address takes its secondary ones with it, and the last address takes its device's routes. */
function unassignIpv4(call: Call, device: Device, addresses: readonly AddressRow[]): void {
  const keys = new Set(addresses.map(addressKey));
  const near = addressesOf(
    call,
    device,
    addresses.map(({ address }) => address),
  );
  const primaries = sysctlOn(call.node.config, IPV4_SYSCTLS.promoteSecondaries, device.name)
    ? []
    : near.filter((own) => !own.secondary && keys.has(addressKey(own)));
  const subnets = new Set(primaries.map(subnetOf));
  const gone = near.filter((own) => keys.has(addressKey(own)) || subnets.has(subnetOf(own)));
  if (gone.length === 0) return;
  call.apply([
    ...routesFrom(call, new Set(gone.map(({ address }) => address))),
    ...(gone.length === ownOf(device).length ? routesLostWith(call, device, 4) : []),
    ...gone.map((own) => deleteRow(ADDRESSES, addressKey(own), call.origin)),
  ]);
  // A lease is in no table. Its client keeps running, as on Linux.
  call.kernel.changeAddresses(
    device,
    gone.filter(({ dynamic }) => dynamic),
    [],
  );
}
