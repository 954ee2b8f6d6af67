// `ip route show`, `flush` and `get`.
import { LOOPBACK } from '../../../feature/tables/devices.ts';
import { type Call, NotEmulated, Refused } from '../../../feature/utility.ts';
import { subnetOf } from '../../../stack/devices/device.ts';
import {
  type Address,
  bitsOf,
  covers,
  familyOf,
  formatAddress,
  formatPrefix,
  isIpv6,
  lengthOf,
  networkOf,
  type Prefix,
  UNSPECIFIED,
} from '../../../wire/address.ts';
import { IPV6_ANY } from '../../../wire/ipv6-address.ts';
import { KernelError } from '../kernel/errors.ts';
import { allRoutes, type Hop, type ListedRoute, routesTo } from '../kernel/route-list.ts';
import { deleteRoutes } from '../kernel/routes.ts';
import { parseUnsigned } from '../values.ts';
import { printRecords, type Request } from './request.ts';
import { requireDevice, USAGE_STATUS, type Words, wrongArgument } from './words.ts';

/** From /etc/iproute2/rt_protos. */
// prettier-ignore
const PROTOS: Readonly<Record<number, string>> = {
  1: 'redirect', 2: 'kernel', 3: 'boot', 4: 'static', 9: 'ra', 11: 'zebra', 12: 'bird', 16: 'dhcp', 42: 'babel', 186: 'bgp',
  187: 'isis', 188: 'ospf', 189: 'rip', 192: 'eigrp',
};

export function readProto(words: Words): string {
  const word = words.next();
  const number = parseUnsigned(word, 255);
  if (number !== undefined) return PROTOS[number] ?? String(number);
  if (Object.values(PROTOS).includes(word)) return word;
  throw wrongArgument(word, '"protocol" value is invalid');
}

export function readTable(words: Words, allowed: readonly string[]): void {
  const name = words.next();
  if (!allowed.includes(name === '254' ? 'main' : name))
    throw new NotEmulated(`the routing table \`${name}\``);
}

interface HopRecord {
  gateway?: string;
  /** A gateway of the other family. */
  via?: { family: string; host: string };
  dev?: string;
  weight?: number;
  flags: string[];
}

interface RouteRecord extends HopRecord {
  type?: string;
  dst: string;
  from?: string;
  protocol?: string;
  scope?: string;
  prefsrc?: string;
  metric?: number;
  uid?: number;
  nexthops?: HopRecord[];
  cache?: string[];
  pref?: string;
}

function shown(address: Address | undefined): string | undefined {
  return address === undefined || address === UNSPECIFIED ? undefined : formatAddress(address);
}

function formatDestination(prefix: Prefix): string {
  if (lengthOf(prefix) === 0) return 'default';
  return lengthOf(prefix) === bitsOf(prefix) ? formatAddress(networkOf(prefix)) : formatPrefix(prefix);
}

function flagsOf({ kernel }: Call, { dev, onlink }: Hop): string[] {
  const device = kernel.interface(dev);
  return [!device?.enabled && 'dead', onlink && 'onlink', !device?.up && 'linkdown'].filter(
    (flag) => typeof flag === 'string',
  );
}

function describeRoute({ call, options }: Request, route: ListedRoute): RouteRecord {
  const unless = (value: string, usual: string): string | undefined =>
    value === usual && !options.details ? undefined : value;
  const only = route.hops.length === 1 ? route.hops[0] : undefined;
  const ofIpv6 = isIpv6(route.prefix);
  const gatewayOf = (via: Address | undefined): Partial<HopRecord> =>
    via && isIpv6(via) && !ofIpv6
      ? { via: { family: 'inet6', host: formatAddress(via) } }
      : { gateway: shown(via) };
  const describeHop = (hop: Hop): HopRecord => ({
    ...gatewayOf(hop.via),
    dev: hop.dev,
    weight: hop.weight ?? 1,
    flags: flagsOf(call, hop),
  });
  return {
    type: unless(route.type, 'unicast'),
    dst: formatDestination(route.prefix),
    ...gatewayOf(only?.via),
    dev: ofIpv6 && route.type !== 'unicast' ? LOOPBACK : only?.dev,
    protocol: unless(route.proto, 'boot'),
    scope: ofIpv6 ? undefined : unless(route.scope, 'global'),
    prefsrc: shown(route.source),
    metric: route.metric || undefined,
    flags: only ? flagsOf(call, only) : [],
    pref: ofIpv6 ? 'medium' : undefined,
    nexthops: route.hops.length > 1 ? route.hops.map(describeHop) : undefined,
  };
}

const KEYWORDS = {
  from: 'from',
  gateway: 'via',
  dev: 'dev',
  protocol: 'proto',
  scope: 'scope',
  prefsrc: 'src',
  metric: 'metric',
  weight: 'weight',
  uid: 'uid',
} as const;

function formatFields(record: Partial<RouteRecord> & HopRecord): string {
  const fields = Object.entries(KEYWORDS).flatMap(([field, keyword]) => {
    const value = record[field as keyof typeof KEYWORDS];
    return value === undefined ? [] : [keyword, value];
  });
  const via = record.via ? ['via', record.via.family, record.via.host] : [];
  return [...via, ...fields, ...record.flags].map((word) => `${word} `).join('');
}

function formatRoute(record: RouteRecord): string {
  const { type, dst, nexthops = [], cache, pref } = record;
  const hops = nexthops.map((hop) => `\n\tnexthop ${formatFields(hop)}`).join('');
  const cached = cache ? `\n    cache ${cache.map((flag) => `<${flag}> `).join('')}` : '';
  return `${type ? `${type} ` : ''}${dst} ${formatFields(record)}${pref ? `pref ${pref}` : ''}${hops}${cached}`;
}

/** `dev` and `via` choose no route that has several next hops. */
function soleHop({ hops }: ListedRoute): readonly Hop[] {
  return hops.length === 1 ? hops : [];
}

/** The routes that the words choose. A field that they fix is not worth showing. */
function select({ call, words }: Request): { routes: ListedRoute[]; hidden: Partial<RouteRecord> } {
  const tests: ((route: ListedRoute) => boolean)[] = [];
  const hidden: Partial<RouteRecord> = {};
  let exact: Prefix | undefined;
  const fix = <Value>(
    field: keyof RouteRecord,
    wanted: Value,
    valuesOf: (route: ListedRoute) => Value[],
  ): void => {
    hidden[field] = undefined;
    tests.push((route) => valuesOf(route).includes(wanted));
  };
  while (!words.done) {
    if (words.take('t|able')) readTable(words, ['main']);
    else if (words.take('c|ached', 'cloned')) tests.push(() => false);
    else if (words.take('dev', 'oif'))
      fix('dev', requireDevice(call, words.next()).name, (route) => soleHop(route).map(({ dev }) => dev));
    else if (words.take('via'))
      fix<Address>('gateway', words.address(), (route) => soleHop(route).map(({ via }) => via));
    else if (words.take('src'))
      fix<Address | undefined>('prefsrc', words.address(), ({ source }) => [source]);
    else if (words.take('p|rotocol')) fix('protocol', readProto(words), ({ proto }) => [proto]);
    else if (words.take('s|cope')) fix('scope', words.scope(), ({ scope }) => [scope]);
    else if (words.take('met|ric'))
      fix('metric', words.number('"metric" value is invalid'), ({ metric }) => [metric]);
    else if (words.take('type')) {
      const wanted = words.next();
      tests.push(({ type }) => type === wanted);
    } else if (!words.take('all')) {
      words.take('to');
      const [isRoot, isMatch] = [words.take('r|oot'), words.take('m|atch'), words.take('e|xact')];
      const wanted = subnetOf(words.prefix());
      if (isRoot) tests.push(({ prefix }) => covers(wanted, prefix));
      else tests.push(({ prefix }) => (isMatch ? covers(prefix, wanted) : prefix === wanted));
      if (!isRoot && !isMatch) exact = wanted;
    }
  }
  const family = words.family ?? 4;
  const routes =
    exact !== undefined && familyOf(exact) === family ? routesTo(call, exact) : allRoutes(call, family);
  return { routes: routes.filter((route) => tests.every((test) => test(route))), hidden };
}

export function show(request: Request): void {
  const { routes, hidden } = select(request);
  printRecords(
    request,
    routes.map((route) => ({ ...describeRoute(request, route), ...hidden })),
    formatRoute,
  );
}

export function flush(request: Request): void {
  if (request.words.done) throw new Refused('"ip route flush" requires arguments.', USAGE_STATUS);
  deleteRoutes(request.call, select(request).routes);
}

function lookUp({ kernel }: Call, destination: Address, from: Address | undefined): RouteRecord {
  const ends = {
    dst: formatAddress(destination),
    from: shown(isIpv6(destination) ? (from ?? IPV6_ANY) : from),
  };
  const ending = (cache: string[]): Partial<RouteRecord> =>
    isIpv6(destination) ? { pref: 'medium' } : { uid: 0, cache };
  const rest = {
    prefsrc: from ? undefined : shown(kernel.layerFor(destination).sourceFor(destination)),
    flags: [],
  };
  if (from && !kernel.owns(from)) throw new KernelError('ENETUNREACH');
  if (kernel.owns(destination))
    return { type: 'local', ...ends, dev: kernel.loopback.name, ...rest, ...ending(['local']) };
  const route = kernel.routes.active.lookup(destination);
  if (!route) throw new KernelError('ENETUNREACH');
  if (route.nextHops.length === 0)
    throw new KernelError(
      ({ unreachable: 'EHOSTUNREACH', prohibit: 'EACCES', blackhole: 'EINVAL' } as const)[
        route.refusal ?? 'blackhole'
      ],
    );
  const [{ via, iface }] = route.nextHops;
  return { ...ends, gateway: shown(via), dev: iface.name, ...rest, ...ending([]) };
}

export function get(request: Request): void {
  const { call, words } = request;
  let destination: Address | undefined;
  let from: Address | undefined;
  while (!words.done) {
    const word = words.peek()!;
    if (words.take('from')) from = words.prefix().address;
    else if (words.take('iif', 'oif', 'dev', 'mark', 'tos', 'fibmatch'))
      throw new NotEmulated(`\`ip route get ${word}\``);
    else if (!words.take('to')) destination = words.prefix().address;
  }
  if (destination === undefined) throw new Refused('need at least a destination address');
  printRecords(request, [lookUp(call, destination, from)], formatRoute);
}
