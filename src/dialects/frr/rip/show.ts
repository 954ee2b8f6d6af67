// `show ip rip`, `show ipv6 ripng` and their `status`, in FRR's layout.
import type { Config } from '../../../feature/config.ts';
import { Refused } from '../../../feature/utility.ts';
import { aggregatesOver, type RipConfig } from '../../../protocols/rip/config/read.ts';
import { type Direction, PROCESS_KEY } from '../../../protocols/rip/config/tables.ts';
import { RIP, type RipDaemon } from '../../../protocols/rip/daemon.ts';
import type { Path, RipRoute } from '../../../protocols/rip/table.ts';
import { RIP_ROUTES, type RipVersion } from '../../../protocols/rip/version.ts';
import { sourceWord } from '../../../routing/source-names.ts';
import { type Nanos, SECOND } from '../../../sim/time.ts';
import { compareAddresses, formatAddress, formatPrefix, isIpv6 } from '../../../wire/address.ts';
import { INFINITY } from '../../../wire/rip.ts';
import { formatUptime } from '../layout.ts';
import { EXEC } from '../modes.ts';
import type { Command, Context, Line } from '../part.ts';
import { wordsOf } from './interfaces.ts';
import { SOURCES } from './process.ts';

const HEADING = `Codes: R - RIP, C - connected, S - Static, O - OSPF, B - BGP
Sub-codes:
      (n) - normal, (s) - static, (d) - default, (r) - redistribute,
      (i) - interface

     Network            Next Hop         Metric From            Tag Time`;

const RIPNG_HEADING = `Codes: R - RIPng, C - connected, S - Static, O - OSPF, B - BGP
Sub-codes:
      (n) - normal, (s) - static, (d) - default, (r) - redistribute,
      (i) - interface, (a/S) - aggregated/Suppressed

   Network      Next Hop                      Via     Metric Tag Time`;

function daemonOf({ family, title }: RipVersion, { node }: Context): RipDaemon {
  const rip = node.daemon(RIP[family]);
  if (!rip) throw new Refused(`% ${title} instance not found`);
  return rip;
}

function routeLine({ table, now, kernel, config }: RipDaemon, route: RipRoute, path?: Path): string {
  const { prefix, own, metric, tag } = route;
  const suppressed = aggregatesOver(prefix, config).length > 0 ? '/S' : '';
  const code = `${(own?.source ?? RIP_ROUTES.name)[0].toUpperCase()}(${(own?.kind ?? 'normal')[0]}${suppressed})`;
  const isAlive = metric < INFINITY;
  const isBlackhole = own?.kind === 'redistribute' && kernel.routes.active.get(prefix)?.nextHops.length === 0;
  const nextHop = isBlackhole ? 'blackhole' : formatAddress((path ?? own!).via);
  // An own route gets its metric only on the way out.
  const shownMetric = own && isAlive ? 1 : metric;
  const from = path ? formatAddress(path.peer.address) : 'self';
  const left: Nanos = table.deadlineOf(route, path) - now;
  const time = left === Infinity ? '' : ` ${formatUptime(Math.max(0, left)).slice(-5)}`;
  if (isIpv6(prefix)) {
    const way = `${(path ? nextHop : '::').padEnd(28)}${(path?.peer.iface.name ?? 'self').padEnd(10)}`;
    const rank = `${String(shownMetric).padStart(2)}  ${String(tag).padStart(3)} `;
    return `${code} ${formatPrefix(prefix)} \n${' '.repeat(18)}${way}${rank}${time}`;
  }
  const numbers = `${String(shownMetric).padStart(2)} ${from.padEnd(15)} ${String(tag).padStart(3)}`;
  return `${code} ${formatPrefix(prefix).padEnd(18)} ${nextHop.padEnd(20)} ${numbers}${time}`;
}

function showRoutes(rip: RipDaemon): string {
  const routes = [...rip.table.routes.values()].sort((a, b) => compareAddresses(a.prefix, b.prefix));
  const lines = routes.flatMap((route) =>
    route.own ? routeLine(rip, route) : route.paths.map((path) => routeLine(rip, route, path)),
  );
  return [rip.version.family === 4 ? HEADING : RIPNG_HEADING, ...lines].join('\n');
}

function filterLines({ filters }: RipConfig, direction: Direction): string[] {
  const lists = filters.filter(({ kind }) => kind !== 'route-map').sort((a, b) => (a.kind < b.kind ? -1 : 1));
  const namesOn = (dev: string | undefined): string =>
    lists
      .filter((row) => row.dev === dev && row.direction === direction)
      .map(({ kind, name }) => (kind === 'prefix-list' ? `(prefix-list) ${name}` : name))
      .join(', ');
  const devices = new Set(lists.flatMap(({ dev }) => dev ?? []));
  const way = direction === 'in' ? 'Incoming' : 'Outgoing';
  return [
    `  ${way} update filter list for all interface is ${namesOn(undefined) || 'not set'}`,
    ...[...devices].map((dev) => `    ${dev} filtered by ${namesOn(dev) || 'nothing'}`),
  ];
}

function interfaceLines(rip: RipDaemon, config: Config): Line[] {
  const { networks, devices, neighbors } = rip.config;
  const { tables, family } = rip.version;
  const isStrict = family === 6 || config.row(tables.process, PROCESS_KEY)!.version === 2;
  const number = family === 4 ? 2 : 1;
  const running = [...rip.interfaces.values()]
    .filter((iface) => iface.running)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const passive = running.filter(({ settings }) => settings.passive);
  const chainOn = (dev: string): string => config.row(tables.interfaces, dev)?.keyChain ?? '';
  const covered = [...networks.toSorted(compareAddresses).map(formatPrefix), ...devices];
  return [
    `  Default version control: send version ${number}, receive ${isStrict ? `version ${number}` : 'any version'} `,
    `    Interface        Send  Recv${family === 4 ? '   Key-chain' : ''}`,
    ...running.map(
      ({ name }) =>
        `    ${name.padEnd(17)}${number}     ${isStrict ? `${number}  ` : '1 2'}    ${chainOn(name)}`,
    ),
    '  Routing for Networks:',
    ...[...covered, ...neighbors.map(formatAddress)].map((each) => `    ${each}`),
    passive.length > 0 && '  Passive Interface(s):',
    ...passive.map(({ name }) => `    ${name}`),
  ];
}

function sourceLines({ interfaces, config, now, version }: RipDaemon): Line[] {
  const peers = [...interfaces.values()]
    .flatMap((iface) => [...iface.peers.values()])
    .filter(({ heardAt }) => now < heardAt + config.timeout)
    .sort((a, b) => compareAddresses(a.address, b.address));
  return [
    '  Routing Information Sources:',
    '    Gateway          BadPackets BadRoutes  Distance Last Update',
    ...peers.map(({ address, badPackets, badRoutes, heardAt }) => {
      const numbers = [badPackets, badRoutes, RIP_ROUTES.distance].map((each) => String(each).padStart(9));
      const gateway = formatAddress(address) + (isIpv6(address) ? ` \n${' '.repeat(21)}` : '');
      return `    ${gateway.padEnd(17)} ${numbers.join(' ')}   ${formatUptime(now - heardAt)}`;
    }),
    version.family === 4 && `  Distance: (default is ${config.distance})`,
    config.distances.length > 0 && '    Address           Distance  List',
    ...config.distances.map(
      ({ source, distance, accessList = '' }) =>
        `    ${formatPrefix(source).padEnd(20)}  ${String(distance).padStart(4)}  ${accessList}`,
    ),
  ];
}

function showStatus(rip: RipDaemon, config: Config): string {
  const { update, timeout, garbage, defaultMetric, imports } = rip.config;
  const due = Math.floor(rip.output.regular.remaining / SECOND);
  const imported = SOURCES.filter((name) => imports.some(({ source }) => source === name));
  const lines = [
    `Routing Protocol is "${rip.version.family === 4 ? 'rip' : 'RIPng'}"`,
    `  Sending updates every ${update / SECOND} seconds with +/-50%, next due in ${due} seconds`,
    `  Timeout after ${timeout / SECOND} seconds, garbage collect after ${garbage / SECOND} seconds`,
    ...filterLines(rip.config, 'out'),
    ...filterLines(rip.config, 'in'),
    `  Default redistribution metric is ${defaultMetric}`,
    ['  Redistributing:', ...imported.map((source) => sourceWord(source, rip.version.family))].join(' '),
    ...interfaceLines(rip, config),
    ...sourceLines(rip),
  ];
  return lines.filter(Boolean).join('\n');
}

export function showCommands(version: RipVersion): Command[] {
  const words = wordsOf(version);
  return [
    {
      mode: EXEC,
      usage: `show ${words}`,
      help: 'Show RIP routes',
      run: (_, context) => showRoutes(daemonOf(version, context)),
    },
    {
      mode: EXEC,
      usage: `show ${words} status`,
      help: 'IP routing protocol process parameters and statistics',
      run: (_, context) => showStatus(daemonOf(version, context), context.config),
    },
    {
      mode: EXEC,
      usage: `clear ${words}`,
      help: 'Clear IP RIP database',
      run: (_, { node }) => node.daemon(RIP[version.family])?.clear(),
    },
  ];
}
