// The commands under `router rip` and `router ripng`.
import { type Config, deleteRow, type Edit, setRow, type Table } from '../../../feature/config.ts';
import { ipv6AddressesByDevice } from '../../../feature/tables/addresses.ts';
import { LOOPBACK } from '../../../feature/tables/devices.ts';
import { NotEmulated } from '../../../feature/utility.ts';
import { DEFAULT_TIMERS } from '../../../protocols/rip/config/read.ts';
import {
  type Attachment,
  type DistanceRow,
  filterKey,
  type FilterRow,
  networkKey,
  type NetworkRow,
  offsetKey,
  type OffsetRow,
  PROCESS_KEY,
  type ProcessRow,
  RIP_TABLES,
  type RipTables,
} from '../../../protocols/rip/config/tables.ts';
import { RIP_ROUTES, type RipVersion } from '../../../protocols/rip/version.ts';
import {
  type Redistribution,
  redistributionKey,
  REDISTRIBUTIONS,
  redistributionsInto,
} from '../../../routing/redistribute.ts';
import { sourceNamed, sourceWord } from '../../../routing/source-names.ts';
import { SECOND } from '../../../sim/time.ts';
import {
  type Address,
  contains,
  type Family,
  formatAddress,
  formatPrefix,
  type Prefix,
} from '../../../wire/address.ts';
import { CONFIG } from '../modes.ts';
import {
  block,
  type Command,
  type Context,
  deleteRows,
  fieldsOf,
  type Line,
  type Mode,
  type Writing,
} from '../part.ts';
import { phrase } from '../settings.ts';
import { SPELLINGS } from '../values.ts';

const MODES: Record<Family, Mode> = {
  4: { prompt: 'config-router', parent: CONFIG },
  6: { prompt: 'config-router', parent: CONFIG },
};
/** In the order in which FRR lists them. */
export const SOURCES = ['kernel', 'connected', 'static', 'ospf', 'isis', 'bgp', 'eigrp', 'nhrp', 'babel'];
const PASSIVE_HELP = 'Suppress routing updates on an interface';
export const NO_VERSION_1 = 'the router speaks version 2 instead, since RIP version 1';

/** A line that stands for one whole row, which `no` deletes. */
function rowCommand<Row extends object, Values>(
  mode: Mode,
  usage: string,
  help: string,
  table: Table<Row>,
  rowOf: (values: Values, context: Context) => NoInfer<Row>,
  keyOf: (row: NoInfer<Row>) => string,
): Command {
  return {
    mode,
    usage,
    help,
    run(values: Values, context) {
      const row = rowOf(values, context);
      return [setRow(table, keyOf(row), row, context.origin)];
    },
    undo: (values: Values, context) => [deleteRow(table, keyOf(rowOf(values, context)))],
  };
}

function optionCommands({ family, tables }: RipVersion): Command[] {
  const ofProcess = fieldsOf(MODES[family], tables.process, () => ({ key: PROCESS_KEY, base: {} }));
  const time = family === 4 ? '(5-2147483647)' : '(1-65535)';
  return [
    ofProcess('allow-ecmp', 'Allow Equal Cost MultiPath', () => ({ ecmp: true })),
    ofProcess('default-information originate', 'Distribute a default route', () => ({ defaultRoute: true })),
    ofProcess('default-metric ![(1-16)]', 'Set a metric of redistribute routes', (values: ProcessRow) => ({
      defaultMetric: values.defaultMetric,
    })),
    ofProcess(
      `timers basic ![${time}$update ${time}$timeout ${time}$garbage]`,
      'Update, timeout and garbage collection timers',
      (seconds: typeof DEFAULT_TIMERS) => ({
        update: seconds.update * SECOND,
        timeout: seconds.timeout * SECOND,
        garbage: seconds.garbage * SECOND,
      }),
    ),
  ];
}

function passiveCommand({ family, tables }: RipVersion): Command {
  const turn =
    (passive: boolean): Command['run'] =>
    ({ dev }: { dev: string }, { origin }) => [setRow(tables.interfaces, dev, { passive }, origin)];
  return {
    mode: MODES[family],
    usage: 'passive-interface IFNAME$dev',
    help: PASSIVE_HELP,
    run: turn(true),
    undo: turn(false),
  };
}

function forgetPassive({ interfaces }: RipTables, { config, origin }: Context): Edit[] {
  return [...config.rows(interfaces).keys()].map((dev) =>
    setRow(interfaces, dev, { passive: undefined }, origin),
  );
}

/** What FRR's RIPng lacks. */
function version2Commands(): Command[] {
  const { process, neighbors, distances } = RIP_TABLES;
  const mode = MODES[4];
  const ofProcess = fieldsOf(mode, process, () => ({ key: PROCESS_KEY, base: {} }));
  // A new default does away with the exceptions to the old one.
  const setDefault =
    (passive: boolean): Command['run'] =>
    (_, context) => [
      setRow(process, PROCESS_KEY, { passive }, context.origin),
      ...forgetPassive(RIP_TABLES, context),
    ];
  return [
    ofProcess('distance ![(1-255)]', 'Administrative distance', ({ distance }: ProcessRow) => ({ distance })),
    ofProcess('version ![(1-2)]', 'Set routing protocol version', ({ version }: { version?: number }) => {
      if (version === 1) throw new NotEmulated(NO_VERSION_1);
      return { version: 2 };
    }),
    {
      mode,
      usage: 'passive-interface default',
      help: PASSIVE_HELP,
      run: setDefault(true),
      undo: setDefault(false),
    },
    rowCommand(
      mode,
      'neighbor A.B.C.D$address',
      'Specify a neighbor router',
      neighbors,
      ({ address }: { address: Address }) => ({ address }),
      ({ address }) => formatAddress(address),
    ),
    rowCommand(
      mode,
      'distance (1-255) A.B.C.D/M$source [WORD$accessList]',
      'Administrative distance of the routes from some routers',
      distances,
      ({ source, distance, accessList }: DistanceRow) => ({ source, distance, accessList }),
      ({ source }) => formatPrefix(source),
    ),
  ];
}

function prefixCommand(family: Family, word: string, help: string, table: RipTables['routes']): Command {
  return rowCommand(
    MODES[family],
    `${word} ${SPELLINGS[family].prefix}$prefix`,
    help,
    table,
    ({ prefix }: { prefix: Prefix }) => ({ prefix }),
    ({ prefix }) => formatPrefix(prefix),
  );
}

/**
 * ripngd starts on no interface without a link-local address. So it takes up the loopback's prefixes only if it
 * hears of them after the `network` line, as it does when that is in its own file.
 */
function networkIn(
  family: Family,
  { prefix, dev }: { prefix?: Prefix; dev: string },
  { config, daemon }: Context,
): NetworkRow {
  const row = prefix === undefined ? { dev } : { prefix };
  if (family === 4 || daemon !== undefined) return row;
  const loopbacks = ipv6AddressesByDevice(config).get(LOOPBACK) ?? [];
  const isLate = loopbacks.some(({ address }) =>
    prefix === undefined ? dev === LOOPBACK : contains(prefix, address),
  );
  return isLate ? { ...row, missesLoopback: true } : row;
}

function rowCommands({ family, tables, name: target }: RipVersion): Command[] {
  const { networks, routes, offsets, filters } = tables;
  const mode = MODES[family];
  return [
    rowCommand(
      mode,
      `network <${SPELLINGS[family].prefix}$prefix|WORD$dev>`,
      'Enable routing on an IP network',
      networks,
      (values: { prefix?: Prefix; dev: string }, context) => networkIn(family, values, context),
      networkKey,
    ),
    prefixCommand(family, 'route', 'RIP static route configuration', routes),
    rowCommand(
      mode,
      'offset-list WORD$accessList <in|out>$direction (0-16)$metric [IFNAME$dev]',
      'Modify RIP metric',
      offsets,
      ({ accessList, direction, metric, dev }: OffsetRow) => ({ accessList, direction, metric, dev }),
      offsetKey,
    ),
    rowCommand(
      mode,
      `${family === 6 ? '[ipv6] ' : ''}distribute-list [prefix] WORD$name <in|out>$direction [IFNAME$dev]`,
      'Filter networks in routing updates',
      filters,
      ({ prefix, name, direction, dev }: FilterRow & { prefix?: true }): FilterRow => ({
        kind: prefix ? 'prefix-list' : 'access-list',
        name,
        direction,
        dev,
      }),
      filterKey,
    ),
    rowCommand(
      mode,
      'route-map WORD$name <in|out>$direction IFNAME$dev',
      'Route map for the updates on an interface',
      filters,
      ({ name, direction, dev }: FilterRow): FilterRow => ({ kind: 'route-map', name, direction, dev }),
      filterKey,
    ),
    rowCommand(
      mode,
      `redistribute <${SOURCES.map((source) => sourceWord(source, family)).join('|')}>$source [{metric (0-16)|route-map WORD}]`,
      'Redistribute information from another routing protocol',
      REDISTRIBUTIONS,
      ({ source, metric, routeMap }: Redistribution) => ({
        target,
        source: sourceNamed(source),
        ...(family === 6 && { ipv6: true }),
        metric,
        routeMap,
      }),
      ({ source, ipv6 }) => redistributionKey(target, source, ipv6),
    ),
  ];
}

export function processCommands(version: RipVersion): Command[] {
  const { family, tables, name, title } = version;
  const own = Object.values<Table>({ ...tables }).filter((table) => table !== tables.interfaces);
  return [
    {
      mode: CONFIG,
      usage: `router ${name}`,
      help: `Routing Information Protocol (${title})`,
      enters: MODES[family],
      run: (_, { origin }) => [setRow(tables.process, PROCESS_KEY, {}, origin)],
      undo: (_, context) => [
        ...own.flatMap((table) => deleteRows(context.config, table)),
        ...deleteRows(context.config, REDISTRIBUTIONS, ({ target }) => target === name),
        ...forgetPassive(tables, context),
      ],
    },
    ...optionCommands(version),
    passiveCommand(version),
    ...rowCommands(version),
    ...(family === 4
      ? version2Commands()
      : [
          prefixCommand(
            family,
            'aggregate-address',
            'Set aggregate RIPng route announcement',
            tables.aggregates,
          ),
        ]),
  ];
}

function timersLine(row: ProcessRow): Line {
  const timers = (['update', 'timeout', 'garbage'] as const).map((name) => row[name] ?? DEFAULT_TIMERS[name]);
  const areUsual = Object.values(DEFAULT_TIMERS).every((usual, index) => usual === timers[index]);
  return !areUsual && phrase('timers basic', ...timers.map((time) => time / SECOND));
}

/** The devices that differ from `passive-interface default`, or from its absence. */
function passiveExceptions(config: Config, { process, interfaces }: RipTables): string[] {
  const usual = config.row(process, PROCESS_KEY)?.passive ?? false;
  return [...config.rows(interfaces)].flatMap(([dev, { passive = usual }]) => (passive === usual ? [] : dev));
}

export function writeProcess({ config, device }: Writing, { tables, family, name }: RipVersion): Line[] {
  const { process, networks, routes, aggregates, neighbors, filters, offsets, distances } = tables;
  const row = config.row(process, PROCESS_KEY);
  if (!row) return [];
  const rows = <Row>(table: Table<Row>): Row[] => [...config.rows(table).values()];
  const on = ({ dev }: Attachment): Line => dev && device(dev);
  const { defaultMetric = 1, distance = RIP_ROUTES.distance } = row;
  return block(`router ${name}`, [
    row.ecmp && 'allow-ecmp',
    row.defaultRoute && 'default-information originate',
    defaultMetric !== 1 && `default-metric ${defaultMetric}`,
    family === 4 && distance !== RIP_ROUTES.distance && `distance ${distance}`,
    ...(family === 4 ? rows(distances) : []).map((each) =>
      phrase('distance', each.distance, formatPrefix(each.source), each.accessList),
    ),
    ...rows(neighbors).map(({ address }) => `neighbor ${formatAddress(address)}`),
    ...rows(networks).map((each) => 'prefix' in each && `network ${formatPrefix(each.prefix)}`),
    ...rows(networks).map((each) => 'dev' in each && `network ${device(each.dev)}`),
    ...rows(offsets).map((each) =>
      phrase('offset-list', each.accessList, each.direction, each.metric, on(each)),
    ),
    row.passive && 'passive-interface default',
    ...passiveExceptions(config, tables).map((dev) =>
      phrase(row.passive && 'no', 'passive-interface', device(dev)),
    ),
    ...redistributionsInto(config, name).map(({ source, metric, routeMap }) =>
      phrase(
        'redistribute',
        sourceWord(source, family),
        metric !== undefined && `metric ${metric}`,
        routeMap && `route-map ${routeMap}`,
      ),
    ),
    ...rows(routes).map(({ prefix }) => `route ${formatPrefix(prefix)}`),
    ...rows(aggregates).map(({ prefix }) => `aggregate-address ${formatPrefix(prefix)}`),
    timersLine(row),
    row.version && `version ${row.version}`,
    ...rows(filters).map((each) =>
      phrase(
        family === 6 && each.kind !== 'route-map' && 'ipv6',
        each.kind === 'route-map' ? 'route-map' : 'distribute-list',
        each.kind === 'prefix-list' && 'prefix',
        each.name,
        each.direction,
        on(each),
      ),
    ),
  ]);
}
