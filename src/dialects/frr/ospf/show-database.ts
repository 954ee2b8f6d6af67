// `show ip ospf database`.
import type { Database } from '../../../protocols/ospf/flooding/database.ts';
import type { Entry } from '../../../protocols/ospf/flooding/entry.ts';
import type { Router } from '../../../protocols/ospf/router.ts';
import { formatAddress, formatPrefix, type Ipv4, lengthOf } from '../../../wire/address.ts';
import { LINK_TYPE, LS_TYPE, ROUTER_FLAG, type RouterLink } from '../../../wire/ospf/lsa-body.ts';
import type { Lsa } from '../../../wire/ospf/lsa.ts';
import type { Line } from '../part.ts';
import { describeArea, formatOptions, hex, textOf } from './layout.ts';

interface Kind {
  readonly keyword: string;
  readonly type: number;
  readonly title: string;
  readonly lastColumn: string;
  readonly name: string;
  /** What its link state ID is. */
  readonly id: string;
}

// prettier-ignore
export const KINDS: readonly Kind[] = [
  { keyword: 'router', type: LS_TYPE.router, title: 'Router', lastColumn: '  Link count', name: 'router-LSA', id: '' },
  { keyword: 'network', type: LS_TYPE.network, title: 'Net', lastColumn: '', name: 'network-LSA', id: '(address of Designated Router)' },
  { keyword: 'summary', type: LS_TYPE.summary, title: 'Summary', lastColumn: '  Route', name: 'summary-LSA', id: '(summary Network Number)' },
  { keyword: 'asbr-summary', type: LS_TYPE.asbrSummary, title: 'ASBR-Summary', lastColumn: '', name: 'summary-LSA', id: '(AS Boundary Router address)' },
  { keyword: 'nssa-external', type: LS_TYPE.nssa, title: 'NSSA-external', lastColumn: '  Route', name: 'NSSA-LSA', id: '(External Network Number for NSSA)' },
  { keyword: 'external', type: LS_TYPE.external, title: 'AS External', lastColumn: '  Route', name: 'AS-external-LSA', id: '(External Network Number)' },
];

const OWN_ADDRESS = 'Router Interface address';
/** What a link leads to, and what its ID and its data are. */
const LINKS = new Map<number, readonly [string, string, string]>([
  [LINK_TYPE.pointToPoint, ['another Router (point-to-point)', 'Neighboring Router ID', OWN_ADDRESS]],
  [LINK_TYPE.transit, ['a Transit Network', 'Designated Router address', OWN_ADDRESS]],
  [LINK_TYPE.stub, ['Stub Network', 'Net', 'Network Mask']],
  [LINK_TYPE.virtual, ['a Virtual Link', 'Neighboring Router ID', OWN_ADDRESS]],
]);
const ROLES = [
  [ROUTER_FLAG.border, 'ABR'],
  [ROUTER_FLAG.external, 'ASBR'],
  [ROUTER_FLAG.virtual, 'VL-endpoint'],
] as const;
const MARGIN = ' '.repeat(16);

function synopsis({ body }: Lsa): string {
  if (body.kind === 'router') return ` ${body.links.length}`;
  if (body.kind === 'summary') return ` ${formatPrefix(body.prefix)}`;
  if (body.kind !== 'external') return '';
  return ` E${body.metricType} ${formatPrefix(body.prefix)} [${hex(body.tag)}]`;
}

function briefLine(entry: Entry, { now }: Router): string {
  const { id, router, sequence, checksum } = entry.lsa;
  const names = formatAddress(id).padEnd(15) + formatAddress(router).padEnd(15);
  return `${names} ${String(entry.ageAt(now)).padStart(4)} ${hex(sequence, 8)} ${hex(checksum, 4)}${synopsis(entry.lsa)}`;
}

function linkLines({ type, id, data, metric }: RouterLink): string[] {
  const [end, idName, dataName] = LINKS.get(type) ?? ['(null)', '(null)', '(null)'];
  return [
    `    Link connected to: ${end}`,
    `     (Link ID) ${idName}: ${formatAddress(id)}`,
    `     (Link Data) ${dataName}: ${formatAddress(data)}`,
    '      Number of TOS metrics: 0',
    `       TOS 0 Metric: ${metric}`,
    '',
  ];
}

function bodyLines({ type, body }: Lsa): string[] {
  if (body.kind === 'unknown' || body.kind === 'link' || body.kind === 'prefixes') return [];
  if (body.kind === 'router')
    return [`   Number of Links: ${body.links.length}`, '', ...body.links.flatMap(linkLines), ''];
  const mask = `  Network Mask: /${body.kind === 'asbr' ? 0 : lengthOf(body.prefix!)}`;
  if (body.kind === 'network')
    return [mask, ...body.routers.flatMap((id) => [`        Attached Router: ${formatAddress(id)}`, ''])];
  if (body.kind === 'summary' || body.kind === 'asbr')
    return [mask, `        TOS: 0  Metric: ${body.metric}`, ''];
  return [
    mask,
    `        Metric Type: ${body.metricType === 2 ? '2 (Larger than any link state path)' : '1'}`,
    '        TOS: 0',
    `        Metric: ${body.metric}`,
    `        ${type === LS_TYPE.nssa ? 'NSSA: ' : ''}Forward Address: ${formatAddress(body.forward)}`,
    `        External Route Tag: ${body.tag}`,
    '',
  ];
}

function flagsLine(flags: number): string {
  const roles = ROLES.flatMap(([bit, name]) => (flags & bit ? name : []));
  return `  Flags: ${hex(flags)}${roles.length > 0 ? ` : ${roles.join(' ')}` : ''}`;
}

/** FRR's own marks on an LSA: checked, and its own or received. */
function marksOf({ source, lsa }: Entry): number {
  if (source !== 'self') return 0x6;
  return lsa.body.kind === 'external' ? 0xb : 0x3;
}

function detailLines(entry: Entry, kind: Kind, { now }: Router): Line[] {
  const { lsa } = entry;
  return [
    `  LS age: ${entry.ageAt(now)}`,
    `  Options: ${hex(lsa.options).padEnd(4)} : ${formatOptions(lsa.options)}`,
    `  LS Flags: ${hex(marksOf(entry)).padEnd(5)}`,
    lsa.body.kind === 'router' && flagsLine(lsa.body.flags),
    `  LS Type: ${kind.name}`,
    `  Link State ID: ${formatAddress(lsa.id)} ${kind.id}`,
    `  Advertising Router: ${formatAddress(lsa.router)}`,
    `  LS Seq Number: ${hex(lsa.sequence, 8).slice(2)}`,
    `  Checksum: ${hex(lsa.checksum, 4)}`,
    `  Length: ${lsa.length}`,
    '',
    ...bodyLines(lsa),
  ];
}

interface DatabaseValues {
  readonly kind?: string;
  readonly id?: Ipv4;
  readonly advRouter?: Ipv4;
  readonly selfOriginate?: true;
  readonly maxAge?: true;
}

export function showDatabase(router: Router, values: DatabaseValues): string {
  const advertiser = values.selfOriginate ? router.id : values.advRouter;
  const entriesOf = ({ entries }: Database, { type }: Kind): Entry[] =>
    [...entries.values()]
      .filter(
        ({ lsa }) =>
          lsa.type === type && (values.id ?? lsa.id) === lsa.id && (advertiser ?? lsa.router) === lsa.router,
      )
      .filter(({ flushed }) => flushed || !values.maxAge)
      .sort(({ lsa: a }, { lsa: b }) => a.id - b.id || a.router - b.router);
  const section = (database: Database, kind: Kind, place: string): Line[] => {
    const entries = entriesOf(database, kind);
    const title = `${MARGIN}${kind.title} Link States${place}`;
    if (values.kind === kind.keyword)
      return [place !== '' && '', title, '', ...entries.flatMap((entry) => detailLines(entry, kind, router))];
    if (values.kind !== undefined || entries.length === 0) return [];
    const heading = `Link ID         ADV Router      Age  Seq#       CkSum${kind.lastColumn}`;
    return [title, '', heading, ...entries.map((entry) => briefLine(entry, router)), ''];
  };
  return textOf([
    '',
    `       OSPF Router with ID (${formatAddress(router.id)})`,
    '',
    ...[...router.areas.values()].flatMap((area) =>
      KINDS.slice(0, -1).flatMap((kind) => section(area.database, kind, ` (Area ${describeArea(area)})`)),
    ),
    ...section(router.externals, KINDS.at(-1)!, ''),
    values.kind === undefined && '',
  ]);
}
