// zebra's lines under `interface`.
import { deleteRow, type Edit, setRow, type Table } from '../../../feature/config.ts';
import { addAddress, ADDRESSES, addressKey, type AddressRow } from '../../../feature/tables/addresses.ts';
import { DEVICES } from '../../../feature/tables/devices.ts';
import { Refused } from '../../../feature/utility.ts';
import { INTERFACE_NOTES } from '../../../routing/interface-notes.ts';
import { groupBy } from '../../../sim/group-by.ts';
import {
  type Address,
  formatCidr,
  isLocalhost,
  isMulticast,
  parseIpCidr,
  UNSPECIFIED,
} from '../../../wire/address.ts';
import { IPV6_ANY } from '../../../wire/ipv6-address.ts';
import { CONFIG, INTERFACE } from '../modes.ts';
import {
  type Command,
  type Context,
  deleteRows,
  fieldsOf,
  harmless,
  lacking,
  type Line,
  type Writing,
} from '../part.ts';
import { startedSuite } from '../state.ts';
import { ipWord } from '../values.ts';

/** The addresses that zebra was given, by `addressKey`. It does not list those that `ip` added. */
export const OWN_ADDRESSES: Table<AddressRow<Address>> = { name: 'zebra addresses' };

function addressIn({ subject, typed }: Context): AddressRow<Address> {
  return { dev: subject, ...parseIpCidr(typed('cidr'))! };
}

function addOwnAddress(_: never, context: Context): Edit[] {
  const { config, origin, call } = context;
  const row = addressIn(context);
  if (row.address === UNSPECIFIED || row.address === IPV6_ANY || isMulticast(row.address))
    throw new Refused('% Invalid address');
  const own = setRow(OWN_ADDRESSES, addressKey(row), row, origin);
  if (config.row(DEVICES, row.dev)) return isLocalhost(row.address) ? [own] : [own, addAddress(row, origin)];
  call.skip({ origin, kind: 'refused', message: `there is no device \`${row.dev}\` to take this address` });
  return [own];
}

function removeOwnAddress(_: never, context: Context): Edit[] {
  const key = addressKey(addressIn(context));
  const tables = [OWN_ADDRESSES, ADDRESSES].filter((table) => context.config.row(table, key));
  if (tables.length === 0) throw new Refused("% Can't find address");
  return tables.map((table) => deleteRow(table, key, context.origin));
}

function setShutdown(shutdown: boolean, { config, subject, origin }: Context): Edit[] {
  const note = setRow(INTERFACE_NOTES, subject, { shutdown: shutdown || undefined }, origin);
  return config.row(DEVICES, subject) ? [note, setRow(DEVICES, subject, { up: !shutdown }, origin)] : [note];
}

function removeInterface({ name }: { name: string }, { config }: Context): Edit[] {
  if (config.row(DEVICES, name)) throw new Refused('% Only inactive interfaces can be deleted');
  return [deleteRow(INTERFACE_NOTES, name), ...deleteRows(config, OWN_ADDRESSES, ({ dev }) => dev === name)];
}

export function interfaceCommands(): Command[] {
  const note = fieldsOf(INTERFACE, INTERFACE_NOTES, (_, { subject }) => ({ key: subject, base: {} }));
  return [
    {
      mode: INTERFACE,
      usage: 'ip address A.B.C.D/M$cidr [label LINE]',
      help: 'Set the IP address of an interface',
      run: addOwnAddress,
      undo: removeOwnAddress,
    },
    {
      mode: INTERFACE,
      usage: 'ipv6 address X:X::X:X/M$cidr',
      help: 'Set the IPv6 address of an interface',
      run: addOwnAddress,
      undo: removeOwnAddress,
    },
    {
      mode: INTERFACE,
      usage: 'shutdown',
      help: 'Shutdown the selected interface',
      run: (_, context) => setShutdown(true, context),
      undo: (_, context) => setShutdown(false, context),
    },
    note(
      'bandwidth ![(1-10000000)]',
      'Set bandwidth informational parameter',
      ({ bandwidth }: { bandwidth: number }) => ({ bandwidth }),
    ),
    {
      ...note(
        'description ![LINE...]',
        'Interface specific description',
        ({ description }: { description?: string[] }) => ({
          description: description?.join(' '),
        }),
      ),
      daemon: undefined,
    },
    {
      mode: CONFIG,
      usage: 'interface IFNAME$name',
      help: "Delete a pseudo interface's configuration",
      undo: removeInterface,
    },
    ...harmless(INTERFACE, 'link-detect, multicast'),
    ...lacking(INTERFACE, 'ip address A.B.C.D peer, ipv6 address X:X::X:X peer'),
  ];
}

export function writeInterfaces({ config }: Writing): [string, Line[]][] {
  const ownsAll = startedSuite(config)?.fromTopology ?? true;
  const rows = new Map([...(ownsAll ? config.rows(ADDRESSES) : []), ...config.rows(OWN_ADDRESSES)]);
  const addresses = groupBy(rows.values(), ({ dev }) => dev);
  const names = new Set([
    ...config.rows(DEVICES).keys(),
    ...config.rows(INTERFACE_NOTES).keys(),
    ...addresses.keys(),
  ]);
  return [...names].map((name) => {
    const { description, bandwidth, shutdown } = config.row(INTERFACE_NOTES, name) ?? {};
    const lines = [
      bandwidth !== undefined && `bandwidth ${bandwidth}`,
      description && `description ${description}`,
      ...(addresses.get(name) ?? []).map((own) => `${ipWord(own.address)} address ${formatCidr(own)}`),
      (shutdown || (ownsAll && config.row(DEVICES, name)?.up === false)) && 'shutdown',
    ];
    return [name, lines];
  });
}
