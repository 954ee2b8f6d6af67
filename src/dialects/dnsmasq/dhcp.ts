// dnsmasq as a DHCP server. By default it names itself as the router and as the name server.
import { type Edit, setRow } from '../../feature/config.ts';
import type { Call } from '../../feature/utility.ts';
import { DHCP_POOLS, DHCP_SERVERS, ONLY } from '../../protocols/dhcp/tables.ts';
import { subnetOf } from '../../stack/devices/device.ts';
import {
  contains,
  formatPrefix,
  type Ipv4,
  parseAddress,
  parseMask,
  prefixOf,
  UNSPECIFIED,
} from '../../wire/address.ts';
import { type Mac, parseMac } from '../../wire/ethernet.ts';
import { fail, named, partsOf, type Setting } from './settings.ts';

const SECONDS: Readonly<Record<string, number>> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const SHORTEST_LEASE = 120;
const LONGEST_LEASE = 2 ** 31 - 1;
const OPTION_CODES = new Map([
  ['option:router', '3'],
  ['option:dns-server', '6'],
  ['option:domain-name', '15'],
]);

function leaseIn(text: string): number {
  const [, count, unit] = /^(\d+)([smhdw]?)$/.exec(text) ?? [];
  if (count === undefined) return text === 'infinite' ? LONGEST_LEASE : SECONDS.h;
  return Math.min(Math.max(Number(count) * SECONDS[unit], SHORTEST_LEASE), LONGEST_LEASE);
}

function tagOf(text: string): string {
  return text.replace(/^(set|tag|net|interface):/, '');
}

interface Option {
  readonly tags: readonly string[];
  readonly code: string;
  readonly values: readonly string[];
}

function optionOf(setting: Setting, call: Call): Option {
  const parts = partsOf(setting);
  const at = parts.findIndex((part) => /^(\d+$|option:)/.test(part));
  const code = OPTION_CODES.get(parts[at]) ?? parts[at] ?? fail(setting);
  if (![...OPTION_CODES.values()].includes(code))
    call.skip({
      origin: setting.origin,
      kind: 'lacking',
      message: `the DHCP option \`${code}\` is not emulated`,
    });
  return { tags: parts.slice(0, at).map(tagOf), code, values: parts.slice(at + 1) };
}

function reservationOf(setting: Setting, call: Call): [Mac, Ipv4][] {
  const mac = partsOf(setting)
    .map(parseMac)
    .find((each) => each !== undefined);
  const address = partsOf(setting)
    .map(parseAddress)
    .find((each) => each !== undefined);
  if (mac !== undefined && address !== undefined) return [[mac, address]];
  call.skip({
    origin: setting.origin,
    kind: 'lacking',
    message: 'a `dhcp-host` without a MAC and an IPv4 address is not emulated',
  });
  return [];
}

export function dhcpEdits(call: Call, settings: readonly Setting[], servesDns: boolean): Edit[] {
  const options = named(settings, 'dhcp-option').map((setting) => optionOf(setting, call));
  const hosts = named(settings, 'dhcp-host').flatMap((setting) => reservationOf(setting, call));
  const own = call.kernel.interfaces.flatMap(({ name, addresses }) =>
    addresses.map((each) => ({ ...each, name })),
  );
  const excluded = new Set([...own.map(({ address }) => address), ...hosts.map(([, address]) => address)]);
  const domain = named(settings, 'domain').map(partsOf).at(-1)?.[0];
  const pools = named(settings, 'dhcp-range').flatMap((setting, order) => {
    const parts = partsOf(setting);
    const at = parts.findIndex((part) => parseAddress(part) !== undefined);
    const first = parseAddress(parts[at] ?? '') ?? fail(setting);
    const last =
      parts[at + 1] === 'static' ? first - 1 : (parseAddress(parts[at + 1] ?? '') ?? fail(setting));
    const local = own.find((each) => contains(subnetOf(each), first));
    const length = (parts[at + 2]?.includes('.') ? parseMask(parts[at + 2]) : undefined) ?? local?.length;
    if (length === undefined) {
      const message =
        'this range is on none of the subnets that the node has now, and has no mask, so it is left out';
      call.skip({ origin: setting.origin, kind: 'lacking', message });
      return [];
    }
    const subnet = prefixOf(first, length);
    const tags = [...parts.slice(0, at).map(tagOf), local?.name];
    const valuesOf = (code: string): readonly string[] | undefined =>
      options
        .filter((option) => option.code === code && option.tags.every((tag) => tags.includes(tag)))
        .sort((a, b) => a.tags.length - b.tags.length)
        .at(-1)?.values;
    // 0.0.0.0 stands for the server itself.
    const addressesOf = (code: string, byDefault: boolean): Ipv4[] =>
      (valuesOf(code) ?? (byDefault ? ['0.0.0.0'] : []))
        .flatMap((value) => parseAddress(value) ?? [])
        .flatMap((address) => (address === UNSPECIFIED ? (local?.address ?? []) : address));
    const pool = {
      name: formatPrefix(subnet),
      order,
      subnet,
      first,
      last,
      excluded,
      reservations: new Map(hosts.filter(([, address]) => contains(subnet, address))),
      router: addressesOf('3', true).at(0),
      nameServers: addressesOf('6', servesDns),
      domain: (valuesOf('15')?.[0] ?? domain)?.slice(0, 255),
      leaseSeconds: leaseIn(parts.at(-1)!),
    };
    return setRow(DHCP_POOLS, `${order}`, pool, setting.origin);
  });
  const listed = named(settings, 'interface').flatMap(partsOf);
  const server = { program: 'dnsmasq', interfaces: listed.length > 0 ? listed : undefined };
  const isServer = named(settings, 'dhcp-range').length > 0;
  return isServer ? [setRow(DHCP_SERVERS, ONLY, server, call.origin), ...pools] : [];
}
