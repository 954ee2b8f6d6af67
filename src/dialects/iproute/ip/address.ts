// `ip address`.
import { NotEmulated, Refused } from '../../../feature/utility.ts';
import { type Nanos, SECOND } from '../../../sim/time.ts';
import { type Assigned, type Device, subnetOf } from '../../../stack/devices/device.ts';
import {
  type Address,
  bitsOf,
  contains,
  familyOf,
  formatAddress,
  type Ipv4,
  isIpv6,
  isLocalhost,
  networkOf,
} from '../../../wire/address.ts';
import {
  addressesOf,
  assign,
  broadcastOf,
  ipv6AddressesOf,
  type ListedAddress,
  unassign,
} from '../kernel/addresses.ts';
import { indexOf } from '../kernel/devices.ts';
import { KernelError } from '../kernel/errors.ts';
import type { Slashed } from '../values.ts';
import {
  describeLink,
  formatBriefly,
  formatCounters,
  formatLink,
  LinkFilter,
  type LinkRecord,
} from './link-text.ts';
import { type IpObject, printRecords, type Request } from './request.ts';
import { FAMILY_NAMES, garbage, requireDevice, USAGE_STATUS } from './words.ts';

const FOREVER = 0xffffffff;

interface AddressRequest {
  local?: Slashed;
  peer?: Assigned<Address>;
  broadcast?: Ipv4 | '+' | '-';
  label?: string;
  scope?: string;
  unrouted?: boolean;
  nodad?: boolean;
}

function readAddress({ call, words }: Request): AddressRequest & { device: Device } {
  const request: AddressRequest = {};
  let dev: string | undefined;
  while (!words.done) {
    const word = words.peek()!;
    if (words.take('b|roadcast', 'brd'))
      request.broadcast = words.take('+') ? '+' : words.take('-') ? '-' : words.ipv4();
    else if (words.take('dev')) dev = words.next();
    else if (words.take('label')) request.label = words.next();
    else if (words.take('scope')) request.scope = words.scope();
    else if (words.take('peer', 'remote')) request.peer = words.prefix();
    else if (words.take('noprefixroute')) request.unrouted = true;
    else if (words.take('v|alid_lft', 'p|referred_lft')) {
      if (!words.take('forever')) throw new NotEmulated('an address with a lifetime');
    } else if (words.take('anycast', 'metric')) throw new NotEmulated(`\`ip address add ${word}\``);
    else if (words.take('nodad')) request.nodad = true;
    else {
      words.take('local');
      if (request.local) throw garbage('local', words.next());
      request.local = words.slashed();
    }
  }
  if (dev === undefined) throw new Refused('Not enough information: "dev" argument is required.');
  return { ...request, device: requireDevice(call, dev) };
}

function add(request: Request, mayReplace: boolean): void {
  const { local, device, broadcast: written, scope, peer, ...rest } = readAddress(request);
  if (!local) throw new KernelError('EINVAL');
  const { address, length = bitsOf(address) } = local;
  if (isIpv6(address)) {
    if (peer) throw new NotEmulated('an IPv6 address with a peer');
    if (written !== undefined) throw new Refused('Broadcast can be set only for IPv4 addresses');
    const { unrouted, nodad } = rest;
    return assign(request.call, { address, length, unrouted, nodad, dev: device.name }, mayReplace);
  }
  const own = { address, length, ...(peer && { peer: peer.address as Ipv4, length: peer.length }) };
  const derived = written === '+' ? broadcastOf(own) : networkOf(subnetOf(own));
  const broadcast = typeof written === 'string' ? derived : written;
  const row = {
    ...own,
    ...rest,
    dev: device.name,
    broadcast,
    scope: scope ?? (isLocalhost(own.address) ? 'host' : undefined),
  };
  assign(request.call, row, mayReplace);
}

/** With an address, it leaves out most of the others. */
function listed({ call, words }: Request, device: Device, wanted?: Address): ListedAddress<Address>[] {
  return [
    ...(words.family === 6 ? [] : addressesOf(call, device, wanted === undefined ? undefined : [wanted])),
    ...(words.family === 4 ? [] : ipv6AddressesOf(call, device, wanted)),
  ];
}

function remove(request: Request): void {
  const { local, device, label } = readAddress(request);
  const fits = (own: ListedAddress<Address>): boolean =>
    own.address === (local ?? own).address &&
    own.length === (local?.length ?? own.length) &&
    own.label === (label ?? own.label);
  const found = listed(request, device, local?.address).find(fits);
  if (!found)
    throw new KernelError(
      'EADDRNOTAVAIL',
      request.words.family === 6 ? 'ipv6: address not found' : 'ipv4: Address not found',
    );
  unassign(request.call, device, [found]);
}

/** The devices and addresses that the words choose. If they choose among addresses, a device needs one. */
function select(request: Request): [Device, ListedAddress<Address>[]][] {
  const { words, options } = request;
  const links = new LinkFilter(request);
  const tests: ((own: ListedAddress<Address>) => boolean)[] = words.family ? [() => true] : [];
  while (!words.done) {
    const word = words.peek();
    if (words.take('to')) {
      const prefix = subnetOf(words.prefix());
      tests.push(({ address }) => contains(prefix, address));
    } else if (words.take('scope')) {
      const wanted = words.take('all') ? undefined : words.scope();
      tests.push(({ scope }) => scope === (wanted ?? scope));
    } else if (words.take('label')) {
      const [start, end] = words.next().split('*');
      tests.push(({ label }) =>
        end === undefined ? label === start : label.startsWith(start) && label.endsWith(end),
      );
    } else if (words.take('primary', 'secondary'))
      tests.push(({ secondary }) => secondary === (word === 'secondary'));
    else if (words.take('dynamic', 'permanent'))
      tests.push(({ dynamic }) => dynamic === (word === 'dynamic'));
    else if (words.take('tentative', 'dadfailed', 'deprecated'))
      tests.push((own) => describeAddress(own)[word as 'tentative'] === true);
    else links.read();
  }
  return links.devices().flatMap((device): [Device, ListedAddress<Address>[]][] => {
    const all = options.family === 'link' ? [] : listed(request, device);
    const chosen = all.filter((own) => tests.every((test) => test(own)));
    return tests.length > 0 && chosen.length === 0 ? [] : [[device, chosen]];
  });
}

const FLAGS = [
  'secondary',
  'nodad',
  'optimistic',
  'dadfailed',
  'deprecated',
  'tentative',
  'dynamic',
  'mngtmpaddr',
  'noprefixroute',
] as const;

interface AddressRecord extends Partial<Record<(typeof FLAGS)[number], true>> {
  local: string;
  /** Its peer. */
  address?: string;
  prefixlen: number;
  family?: string;
  broadcast?: string;
  scope?: string;
  label?: string;
  valid_life_time?: number;
  preferred_life_time?: number;
}

function inSeconds(left: Nanos): number {
  return left === Infinity ? FOREVER : Math.max(0, Math.floor(left / SECOND));
}

function formatLifetime(seconds = FOREVER): string {
  return seconds === FOREVER ? 'forever' : `${seconds}sec`;
}

function describeAddress(own: ListedAddress<Address>): AddressRecord {
  const { live } = own;
  return {
    family: FAMILY_NAMES[familyOf(own.address)],
    local: formatAddress(own.address),
    address: own.peer === undefined ? undefined : formatAddress(own.peer),
    prefixlen: own.length,
    broadcast: own.broadcast === undefined ? undefined : formatAddress(own.broadcast),
    scope: own.scope,
    secondary: own.secondary || undefined,
    nodad: own.nodad || undefined,
    optimistic: live?.state === 'optimistic' || undefined,
    dadfailed: live?.state === 'duplicate' || undefined,
    deprecated: live?.state === 'deprecated' || undefined,
    tentative: (live && live.standing !== 'preferred') || undefined,
    dynamic: own.dynamic || undefined,
    mngtmpaddr: live?.origin === 'slaac' || undefined,
    noprefixroute: (own.unrouted && live?.origin !== 'slaac') || undefined,
    label: isIpv6(own.address) ? undefined : own.label,
    valid_life_time: inSeconds(live?.validFor ?? Infinity),
    preferred_life_time: inSeconds(live ? live.preferredUntil - live.scope.sim.now : Infinity),
  };
}

function formatOwn(record: AddressRecord): string {
  const flags = FLAGS.filter((flag) => record[flag]);
  const broadcast = record.broadcast ? ` brd ${record.broadcast}` : '';
  const words = [
    `${record.local}${record.address ? ` peer ${record.address}` : ''}/${record.prefixlen}${broadcast}`,
    'scope',
    record.scope,
    ...flags,
    record.label,
  ];
  return `    ${record.family} ${words.join(' ')}\n       valid_lft ${formatLifetime(record.valid_life_time)} preferred_lft ${formatLifetime(record.preferred_life_time)}`;
}

function formatDevice({ addr_info, stats64, ...link }: LinkRecord & { addr_info: AddressRecord[] }): string {
  return (
    [formatLink(link), ...addr_info.map(formatOwn)].join('\n') + (stats64 ? formatCounters(stats64) : '')
  );
}

function show(request: Request): void {
  const { brief, oneline, json } = request.options;
  const chosen = select(request);
  if (brief) {
    const records = chosen.map(([device, addresses]) => {
      const { ifname, operstate } = describeLink(request, device, 'address');
      return {
        ifname,
        operstate,
        addr_info: addresses.map(describeAddress).map(({ local, prefixlen }) => ({ local, prefixlen })),
      };
    });
    printRecords(
      request,
      records,
      (record) =>
        formatBriefly(record) +
        record.addr_info.map(({ local, prefixlen }) => `${local}/${prefixlen} `).join(''),
    );
  } else if (oneline && !json) {
    const lines = chosen.flatMap(([device, addresses]) =>
      addresses.map((own) => `${indexOf(device)}: ${device.name}${formatOwn(describeAddress(own))}`),
    );
    printRecords(request, lines, String);
  } else {
    const records = chosen.map(([device, addresses]) => ({
      ...describeLink(request, device, 'address'),
      addr_info: addresses.map(describeAddress),
    }));
    printRecords(request, records, formatDevice);
  }
}

function flush(request: Request): void {
  if (request.words.done) throw new Refused('Flush requires arguments.', USAGE_STATUS);
  for (const [device, addresses] of select(request)) unassign(request.call, device, addresses);
}

export const address: IpObject = {
  usage: `Usage: ip address { add | replace | del } PREFIX dev DEVICE
                  [ broadcast { ADDRESS | + } ] [ label NAME ] [ scope SCOPE ] [ noprefixroute ]
       ip address { show | flush } [ dev DEVICE ] [ to PREFIX ] [ scope SCOPE ] [ label PATTERN ] [ up ]`,
  verbs: {
    add: (request) => add(request, false),
    change: (request) => add(request, true),
    replace: (request) => add(request, true),
    delete: remove,
    list: show,
    show,
    lst: show,
    flush,
  },
};
