import { groupBy } from '../../sim/group-by.ts';
import type { Assigned } from '../../stack/devices/device.ts';
import { type Address, formatCidr, type Ipv4, isIpv4 } from '../../wire/address.ts';
import type { Ipv6 } from '../../wire/ipv6-address.ts';
import { type Config, type Edit, indexBy, type Origin, setRow, type Table } from '../config.ts';
import { DEVICES } from './devices.ts';

export interface AddressRow<Kind extends Address = Ipv4> extends Assigned<Kind> {
  readonly dev: string;
  /** An alias's name, such as `eth0:1`. */
  readonly label?: string;
  /** These two are only shown. */
  readonly broadcast?: Ipv4;
  readonly scope?: string;
  /** It goes when its device is taken down, as an IPv6 address does that no daemon gives again. */
  readonly transient?: boolean;
}

/** Fixed addresses, by `addressKey`. Those that a daemon gives, such as a lease's, are in the kernel alone. */
export const ADDRESSES: Table<AddressRow<Address>> = {
  name: 'addresses',
  check: ({ dev }, config) => (config.row(DEVICES, dev) ? undefined : `there is no device \`${dev}\``),
  realize(changes, { kernel }) {
    for (const [dev, own] of groupBy(changes, ({ before, after }) => (after ?? before)!.dev)) {
      const device = kernel.interface(dev);
      if (!device) continue;
      const removed = own.flatMap(({ before }) => before ?? []);
      const added = own.flatMap(({ after }) => after ?? []);
      kernel.changeAddresses(device, removed.filter(isIpv4Row), added.filter(isIpv4Row));
      kernel.ipv6.changeAddresses(device, removed, added);
    }
  },
};

export const BY_ADDRESS = indexBy(ADDRESSES, ({ address }) => address);
export const BY_DEVICE = indexBy(ADDRESSES, ({ dev }) => dev);

export function addressKey(row: AddressRow<Address>): string {
  return `${row.dev} ${formatCidr(row)}`;
}

export function addAddress(row: AddressRow<Address>, origin: Origin | undefined): Edit {
  return setRow(ADDRESSES, addressKey(row), row, origin);
}

export function isIpv4Row(row: AddressRow<Address>): row is AddressRow {
  return isIpv4(row.address);
}

export function isIpv6Row(row: AddressRow<Address>): row is AddressRow<Ipv6> {
  return !isIpv4(row.address);
}

function ipv4Rows(config: Config): AddressRow[] {
  return [...config.rows(ADDRESSES).values()].filter(isIpv4Row);
}

/** Each device's fixed IPv4 addresses, with its primary one first. */
export function addressesByDevice(config: Config): Map<string, AddressRow[]> {
  return groupBy(ipv4Rows(config), ({ dev }) => dev);
}

export function ipv6AddressesByDevice(config: Config): Map<string, AddressRow<Ipv6>[]> {
  return groupBy([...config.rows(ADDRESSES).values()].filter(isIpv6Row), ({ dev }) => dev);
}
