// An address family's block: what the router itself announces, and how it installs routes.
import { type Config, deleteRow, type Edit, setRow, type Table } from '../../../feature/config.ts';
import { Refused } from '../../../feature/utility.ts';
import { rowsOfFamily } from '../../../protocols/bgp/config/read.ts';
import {
  type AggregateRow,
  BGP_AGGREGATES,
  BGP_FAMILIES,
  BGP_NETWORKS,
  type Distances,
  familyKey,
  type FamilyRow,
  type NetworkRow,
} from '../../../protocols/bgp/config/tables.ts';
import {
  type Redistribution,
  redistributionKey,
  REDISTRIBUTIONS,
  redistributionsInto,
} from '../../../routing/redistribute.ts';
import { sourceNamed, sourceWord } from '../../../routing/source-names.ts';
import { compareAddresses, type Family, formatPrefix, type Prefix } from '../../../wire/address.ts';
import { ORIGINS } from '../../../wire/bgp/attributes.ts';
import { CONFIG, FOREIGN } from '../modes.ts';
import { block, type Command, type Context, fieldsOf, lacking, type Line, type Writing } from '../part.ts';
import { ORIGIN, originIn } from '../policy/clauses.ts';
import { phrase, type Setting, settingsOf } from '../settings.ts';
import { prefixIn, type PrefixValues } from '../values.ts';
import { exchangeCommands, exchangeLines, otherExchangeCommands } from './exchange.ts';
import { FAMILY_MODES, IPV4_UNICAST, IPV6_UNICAST, OTHER_FAMILY, ROUTER_BGP } from './modes.ts';
import { ASN } from './process.ts';

const SOURCES = [
  'kernel',
  'connected',
  'static',
  'rip',
  'ospf',
  'isis',
  'eigrp',
  'nhrp',
  'babel',
  'openfabric',
];

/** IPv4's may have a mask, and a network may go by its class. */
const PREFIXES = {
  4: {
    network: '<A.B.C.D/M$prefix|A.B.C.D$network [mask A.B.C.D]>',
    aggregate: '<A.B.C.D/M$prefix|A.B.C.D$network A.B.C.D$mask>',
  },
  6: { network: 'X:X::X:X/M$prefix', aggregate: 'X:X::X:X/M$prefix' },
};

/** A line for one prefix, which replaces any earlier one. */
function prefixCommand<Row>(
  mode: Command['mode'],
  usage: string,
  help: string,
  table: Table<Row>,
  fields: (values: never) => Partial<NoInfer<Row>>,
): Command {
  function run(values: PrefixValues, { origin }: Context): Edit[] {
    const prefix = prefixIn(values);
    return [setRow(table, formatPrefix(prefix), { prefix, ...fields(values as never) }, origin)];
  }
  function undo(values: PrefixValues, { config }: Context): Edit[] {
    const key = formatPrefix(prefixIn(values));
    if (!config.row(table, key)) throw new Refused(`% Can't find ${key} in the configuration`);
    return [deleteRow(table, key)];
  }
  return { mode, usage, help, run, undo };
}

function aggregateIn(
  values: Omit<AggregateRow, 'origin'> & Parameters<typeof originIn>[0],
): Partial<AggregateRow> {
  const { asSet, summaryOnly, routeMap, matchingMedOnly, suppressMap } = values;
  if (summaryOnly && suppressMap)
    throw new Refused("'summary-only' and 'suppress-map' can't be used at the same time");
  return { asSet, summaryOnly, routeMap, origin: originIn(values), matchingMedOnly, suppressMap };
}

function settings(): Setting<FamilyRow>[] {
  const setting = settingsOf<FamilyRow>();
  const help = 'Forward packets over multiple paths';
  return [
    setting.plain('maximum-paths ![(1-256)$value]', help, 'maximumPaths'),
    setting.plain('maximum-paths ibgp ![(1-256)$value]', help, 'maximumPathsIbgp'),
    setting.field(
      'distance bgp ![(1-255)$external (1-255)$internal (1-255)$local]',
      'Define an administrative distance',
      'distances',
      ({ external, internal, local }: Distances) => ({ external, internal, local }),
      ({ external, internal, local }) => phrase('distance bgp', external, internal, local),
    ),
  ];
}

function redistributeCommand(family: Family): Command {
  const ipv6 = family === 6;
  const sources = SOURCES.map((source) => sourceWord(source, family));
  const keyOf = ({ source }: Redistribution): string => redistributionKey('bgp', sourceNamed(source), ipv6);
  return {
    mode: FAMILY_MODES[family],
    usage: `redistribute <${sources.join('|')}>$source [{metric (0-4294967295)|route-map WORD}]`,
    help: 'Redistribute information from another routing protocol',
    run(values: Redistribution, { origin }) {
      const given = Object.entries(values).filter(([name]) => name === 'metric' || name === 'routeMap');
      const row = {
        target: 'bgp',
        source: sourceNamed(values.source),
        ...(ipv6 && { ipv6 }),
        ...Object.fromEntries(given),
      };
      return [setRow(REDISTRIBUTIONS, keyOf(values), row, origin)];
    },
    undo: (values: Redistribution) => [deleteRow(REDISTRIBUTIONS, keyOf(values))],
  };
}

export function familyCommands(family: Family): Command[] {
  const modes = FAMILY_MODES[family];
  const own = modes.at(-1)!;
  const ofFamily = fieldsOf(modes, BGP_FAMILIES, () => ({ key: familyKey(family), base: {} }));
  const options = `as-set|summary-only|route-map WORD|origin ${ORIGIN}|matching-MED-only|suppress-map WORD`;
  const network = `network ${PREFIXES[family].network}`;
  return [
    {
      mode: ROUTER_BGP,
      usage: `address-family ipv${family} [unicast]`,
      help: 'Enter Address Family command mode',
      enters: own,
    },
    prefixCommand(
      modes,
      `${network} [route-map WORD]`,
      'Specify a network to announce via BGP',
      BGP_NETWORKS,
      ({ routeMap }: NetworkRow) => ({ routeMap }),
    ),
    prefixCommand(
      modes,
      `aggregate-address ${PREFIXES[family].aggregate} [{${options}}]`,
      'Configure BGP aggregate entries',
      BGP_AGGREGATES,
      aggregateIn,
    ),
    redistributeCommand(family),
    ...settings().map(({ usage, help, fields }) => ofFamily(usage, help, fields)),
    ...exchangeCommands(family),
    ...lacking(modes, `table-map, bgp dampening, distance (1-255), ${network} <backdoor|label-index>`),
    ...lacking(
      modes,
      'redistribute <table|vnc|vnc-direct>, redistribute ospf (1-65535), maximum-paths ibgp (1-256) equal-cluster-length',
    ),
    ...lacking(own, '<import|export|rt|route-target|rd|label|nexthop|sid>, route-map vpn'),
  ];
}

/** What is common to all families, and those that are not emulated. */
export function otherFamilyCommands(): Command[] {
  return [
    {
      mode: [IPV4_UNICAST, IPV6_UNICAST, OTHER_FAMILY],
      usage: 'exit-address-family',
      help: 'Exit from Address Family mode',
      exits: true,
    },
    ...lacking(CONFIG, `router bgp ${ASN} <view|vrf>`, FOREIGN),
    ...lacking(
      ROUTER_BGP,
      'address-family <l2vpn|vpnv4|vpnv6>, address-family <ipv4|ipv6> <multicast|vpn|labeled-unicast|flowspec>',
      OTHER_FAMILY,
    ),
    ...lacking(
      OTHER_FAMILY,
      'network, aggregate-address, redistribute, maximum-paths, distance, table-map, vni',
    ),
    ...otherExchangeCommands(),
  ];
}

function byPrefix<Row extends { prefix: Prefix }>(config: Config, table: Table<Row>, family: Family): Row[] {
  return rowsOfFamily(config, table, family).sort((a, b) => compareAddresses(a.prefix, b.prefix));
}

function mapWords(name: string | undefined): Line {
  return name !== undefined && `route-map ${name}`;
}

function aggregateLine({
  prefix,
  asSet,
  summaryOnly,
  routeMap,
  origin,
  matchingMedOnly,
  suppressMap,
}: AggregateRow): string {
  return phrase(
    `aggregate-address ${formatPrefix(prefix)}`,
    asSet && 'as-set',
    summaryOnly && 'summary-only',
    mapWords(routeMap),
    origin !== undefined && `origin ${ORIGINS[origin]}`,
    matchingMedOnly && 'matching-MED-only',
    suppressMap && `suppress-map ${suppressMap}`,
  );
}

export function familyBlock(writing: Writing, family: Family): Line[] {
  const { config } = writing;
  const imports = redistributionsInto(config, 'bgp').filter(({ ipv6 = false }) => ipv6 === (family === 6));
  const lines = [
    ...byPrefix(config, BGP_NETWORKS, family).map(({ prefix, routeMap }) =>
      phrase('network', formatPrefix(prefix), mapWords(routeMap)),
    ),
    ...byPrefix(config, BGP_AGGREGATES, family).map(aggregateLine),
    ...imports.map(({ source, metric, routeMap }) =>
      phrase(
        'redistribute',
        sourceWord(source, family),
        metric !== undefined && `metric ${metric}`,
        mapWords(routeMap),
      ),
    ),
    ...exchangeLines(writing, family),
    ...settings().map(({ write }) => write(config.row(BGP_FAMILIES, familyKey(family)) ?? {}, String)),
  ];
  return lines.some(Boolean)
    ? ['!', ...block(`address-family ipv${family} unicast`, lines, 'exit-address-family')]
    : [];
}
