// `router ospf`, and the commands under it that are about the whole process.
import { deleteRow, type Edit, setRow } from '../../../feature/config.ts';
import { Refused } from '../../../feature/utility.ts';
import { type DefaultRouteRow, PROCESS_KEY, type ProcessRow } from '../../../protocols/ospf/config/tables.ts';
import { redistributionKey, REDISTRIBUTIONS } from '../../../routing/redistribute.ts';
import type { Ipv4 } from '../../../wire/address.ts';
import { CONFIG, FOREIGN } from '../modes.ts';
import { type Command, type Context, deleteRows, fieldsOf, harmless, lacking } from '../part.ts';
import { setInterface } from './interface.ts';
import { type Flavor, METRIC, OSPFD } from './values.ts';

const EXTERNAL_OPTIONS = `metric ${METRIC}|metric-type (1-2)|route-map WORD`;

type ExternalValues = DefaultRouteRow & { readonly source: string };

/** ospf6d's interfaces keep their areas. */
function removeProcess({ tables, family }: Flavor, context: Context): Edit[] {
  const { config } = context;
  return [
    ...[tables.process, tables.networks, tables.areas, tables.ranges, tables.virtualLinks].flatMap((table) =>
      deleteRows<unknown>(config, table),
    ),
    ...deleteRows(config, REDISTRIBUTIONS, ({ target }) => target === tables.name),
    ...(family === 4 ? [...config.rows(tables.interfaces).keys()] : []).flatMap((name) =>
      setInterface(tables, name, { area: undefined }, context),
    ),
  ];
}

function sourceIn({ sources }: Flavor): string {
  return `<${Object.keys(sources).join('|')}>$source`;
}

function routerId(
  { protocol, ip, tables }: Flavor,
  id: Ipv4 | undefined,
  { node, call }: Context,
): ProcessRow {
  const daemon = node.daemon(protocol);
  if (daemon?.keepsId && daemon.router.id !== id)
    call.print(
      `For this router-id change to take effect, use "clear ${ip} ${tables.name} process" command\n`,
    );
  return { routerId: id };
}

function redistributeCommand(flavor: Flavor): Command {
  const {
    mode,
    sources,
    tables: { name: target },
  } = flavor;
  const ipv6 = flavor.family === 6;
  const keyOf = (word: string): string => redistributionKey(target, sources[word], ipv6);
  return {
    mode,
    usage: `redistribute ${sourceIn(flavor)} [{${EXTERNAL_OPTIONS}}]`,
    help: 'Redistribute information from another routing protocol',
    run({ source: word, metric, metricType, routeMap }: ExternalValues, { origin }) {
      const row = { target, source: sources[word], ...(ipv6 && { ipv6 }), metric, metricType, routeMap };
      return [setRow(REDISTRIBUTIONS, keyOf(word), row, origin)];
    },
    undo: ({ source }: ExternalValues) => [deleteRow(REDISTRIBUTIONS, keyOf(source))],
  };
}

function distributeList(source: string, name: string | undefined, { config, origin }: Context): Edit[] {
  const { tables } = OSPFD;
  const { [source]: _, ...others } = config.row(tables.process, PROCESS_KEY)?.distributeLists ?? {};
  const distributeLists = name === undefined ? others : { ...others, [source]: name };
  return [setRow(tables.process, PROCESS_KEY, { distributeLists }, origin)];
}

/** After `no`, the kinds that are named, or else all. */
function distances(values: { intraArea?: number; interArea?: number; external?: number }): ProcessRow {
  return {
    intraDistance: values.intraArea,
    interDistance: values.interArea,
    externalDistance: values.external,
  };
}

export function processFields({ mode, tables }: Flavor): ReturnType<typeof fieldsOf<ProcessRow>> {
  return fieldsOf(mode, tables.process, () => ({ key: PROCESS_KEY, base: {} }));
}

export function sharedProcessCommands(flavor: Flavor): Command[] {
  const { mode, tables } = flavor;
  const { name } = tables;
  const field = processFields(flavor);
  const numeric = (key: keyof ProcessRow, keywords: string, range: string, help: string): Command =>
    field(`${keywords} ![${range}$value]`, help, ({ value }: { value?: number }) => ({ [key]: value }));
  return [
    {
      mode: CONFIG,
      usage: `router ${name}`,
      help: 'Start OSPF configuration',
      enters: mode,
      run: (_, { origin }) => [setRow(tables.process, PROCESS_KEY, {}, origin)],
      undo: (_, context) => removeProcess(flavor, context),
    },
    ...lacking(CONFIG, `router ${name} vrf`, FOREIGN),
    field(
      `[${name}] router-id ![A.B.C.D$id]`,
      'Router ID for the OSPF process',
      ({ id }: { id?: Ipv4 }, context) => routerId(flavor, id, context),
    ),
    numeric(
      'referenceBandwidth',
      'auto-cost reference-bandwidth',
      '(1-4294967)',
      'The bandwidth that costs 1, in Mbit/s',
    ),
    numeric('maximumPaths', 'maximum-paths', '(1-256)', 'Max no of multiple paths for ECMP support'),
    numeric('distance', 'distance', '(1-255)', 'Administrative distance'),
    field(
      `distance ${name} ![{intra-area (1-255)|inter-area (1-255)|external (1-255)}]`,
      'OSPF administrative distance',
      distances,
    ),
    field(
      `default-information originate [{always|${EXTERNAL_OPTIONS}}]`,
      'Distribute a default route',
      ({ always, metric, metricType, routeMap }: DefaultRouteRow) => ({
        defaultRoute: { always, metric, metricType, routeMap },
      }),
    ),
    redistributeCommand(flavor),
  ];
}

export function processCommands(): Command[] {
  const { mode, tables } = OSPFD;
  const field = processFields(OSPFD);
  return [
    ...sharedProcessCommands(OSPFD),
    {
      mode: CONFIG,
      usage: 'router ospf (1-65535)',
      help: 'Instance ID',
      run() {
        throw new Refused('% OSPF is not running in instance mode');
      },
    },
    field(
      'ospf abr-type ![<cisco|ibm|standard>$type]',
      'Set OSPF ABR type',
      ({ type }: { type: ProcessRow['abrType'] }) => ({
        abrType: type,
      }),
    ),
    field('<compatible rfc1583|ospf rfc1583compatibility>', 'Choose external paths as RFC 1583 did', () => ({
      rfc1583: true,
    })),
    field(
      `default-metric ![${METRIC}$value]`,
      'Set metric of redistributed routes',
      ({ value }: { value?: number }) => ({ defaultMetric: value }),
    ),
    field('max-metric router-lsa administrative', 'Advertise own links with the maximum metric', () => ({
      maxMetric: true,
    })),
    field('passive-interface default', 'Suppress routing updates on interfaces by default', () => ({
      passive: true,
    })),
    {
      mode,
      usage: 'passive-interface IFNAME$name',
      help: 'Suppress routing updates on an interface',
      run: ({ name }: { name: string }, context) => setInterface(tables, name, { passive: true }, context),
      undo: ({ name }: { name: string }, context) => setInterface(tables, name, { passive: false }, context),
    },
    {
      mode,
      usage: `distribute-list WORD$name out ${sourceIn(OSPFD)}`,
      help: 'Filter networks in routing updates',
      run: ({ source, name }: { source: string; name: string }, context) =>
        distributeList(source, name, context),
      undo: ({ source }: { source: string }, context) => distributeList(source, undefined, context),
    },
    ...harmless(
      mode,
      'log-adjacency-changes, timers <throttle|lsa|spf>, refresh timer, proactive-arp, capability opaque',
    ),
    ...harmless(
      mode,
      '[ospf] write-multiplier, ospf <opaque-lsa|send-extra-data>, aggregation timer, graceful-restart',
    ),
    ...lacking(
      mode,
      'neighbor, summary-address, max-metric router-lsa <on-startup|on-shutdown>, ospf abr-type shortcut',
    ),
    ...lacking(
      mode,
      'redistribute <ospf (1-65535)|table|nhrp|vnc|openfabric>, passive-interface IFNAME A.B.C.D',
    ),
    ...lacking(mode, 'mpls, mpls-te, pce, router-info, segment-routing, fast-reroute'),
  ];
}
