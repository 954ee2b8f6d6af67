// `show ipv6 ospf6 database`.
import type { Database } from '../../../protocols/ospf/flooding/database.ts';
import type { Entry } from '../../../protocols/ospf/flooding/entry.ts';
import type { Router } from '../../../protocols/ospf/router.ts';
import {
  formatAddress,
  formatPrefix,
  type Ipv4,
  lengthOf,
  networkOf,
  type Prefix,
  UNSPECIFIED,
} from '../../../wire/address.ts';
import { LINK_TYPE, LS_TYPE_V3, type RouterLink } from '../../../wire/ospf/lsa-body.ts';
import { type Lsa, LSA_HEADER } from '../../../wire/ospf/lsa.ts';
import { formatUptime } from '../layout.ts';
import { hex, textOf } from '../ospf/layout.ts';
import type { Line } from '../part.ts';

export const KINDS = [
  { keyword: 'router', type: LS_TYPE_V3.router, code: 'Rtr', name: 'Router' },
  { keyword: 'network', type: LS_TYPE_V3.network, code: 'Net', name: 'Network' },
  { keyword: 'inter-prefix', type: LS_TYPE_V3.summary, code: 'IAP', name: 'Inter-Prefix' },
  { keyword: 'inter-router', type: LS_TYPE_V3.asbrSummary, code: 'IAR', name: 'Inter-Router' },
  { keyword: 'as-external', type: LS_TYPE_V3.external, code: 'ASE', name: 'AS-External' },
  { keyword: 'type-7', type: LS_TYPE_V3.nssa, code: 'Type7', name: 'NSSA' },
  { keyword: 'link', type: LS_TYPE_V3.link, code: 'Lnk', name: 'Link' },
  { keyword: 'intra-prefix', type: LS_TYPE_V3.prefixes, code: 'INP', name: 'Intra-Prefix' },
];
const UNKNOWN = { code: 'Unk', name: 'Unknown' };
const HEADING = 'Type LSId           AdvRouter       Age   SeqNum                        Payload';
const LINKS: Readonly<Record<number, string>> = {
  [LINK_TYPE.pointToPoint]: 'Point-To-Point',
  [LINK_TYPE.transit]: 'Transit-Network',
  [LINK_TYPE.virtual]: 'Virtual-Link',
};

function kindOf({ type }: Lsa): typeof UNKNOWN {
  return KINDS.find((kind) => kind.type === type) ?? UNKNOWN;
}

/** Each bit's name or as many dashes, from the highest down. */
function formatBits(bits: number, names: string, between = '|', unset?: string): string {
  const all = names.split(' ');
  return all
    .map((name, index) =>
      (bits >> (all.length - 1 - index)) & 1 ? name : (unset ?? '-'.repeat(name.length)),
    )
    .join(between);
}

function formatOptions(options: number): string {
  return `${formatBits(options >> 8, 'AT L AF')}|-|-|${formatBits(options, 'DC R N MC E V6')}`;
}

/** FRR leaves out the length of an external default route. */
function formatExternal(prefix: Prefix): string {
  return lengthOf(prefix) === 0 ? '::' : formatPrefix(prefix);
}

/** Each has a line of its own. */
function payloadsOf({ body }: Lsa): string[] {
  switch (body.kind) {
    case 'router':
      return body.links.map(
        ({ id, farInterface = 0 }) => `${formatAddress(id)}/${formatAddress(farInterface)}`,
      );
    case 'network':
      return body.routers.map(formatAddress);
    case 'summary':
      return [formatPrefix(body.prefix)];
    case 'asbr':
      return [formatAddress(body.asbr)];
    case 'external':
      return [formatExternal(body.prefix)];
    case 'link':
      return [body.address, ...body.prefixes.map(({ prefix }) => networkOf(prefix))].map(formatAddress);
    case 'prefixes':
      return body.prefixes.map(({ prefix }) => formatPrefix(prefix));
    case 'unknown':
      return [''];
  }
}

function briefLines(entry: Entry, { now }: Router): string[] {
  const { lsa } = entry;
  const names = formatAddress(lsa.id).padEnd(15) + formatAddress(lsa.router).padEnd(15);
  const start = `${kindOf(lsa).code.padEnd(4)} ${names}${String(entry.ageAt(now)).padStart(4)} ${hex(lsa.sequence, 8).slice(2)}`;
  return payloadsOf(lsa).map((payload) => `${start} ${payload.padStart(30)}`);
}

function linkLines({ type, metric, data, id, farInterface = 0 }: RouterLink): string[] {
  return [
    `    Type: ${LINKS[type] ?? `Unknown (${hex(type)})`} Metric: ${metric}`,
    `    Interface ID: ${formatAddress(data)}`,
    `    Neighbor Interface ID: ${formatAddress(farInterface)}`,
    `    Neighbor Router ID: ${formatAddress(id)}`,
  ];
}

function prefixOptionsLine(options: number): string {
  return `Prefix Options: ${formatBits(options, 'DN P MC LA NU', '|', '--')}`;
}

function bodyLines({ body, options, bytes }: Lsa): Line[] {
  switch (body.kind) {
    case 'summary':
      return [`Metric: ${body.metric}`, prefixOptionsLine(options), `Prefix: ${formatPrefix(body.prefix)}`];
    case 'network':
      return [
        `Options: ${formatOptions(options)}`,
        ...body.routers.map((id) => `Attached Router: ${formatAddress(id)}`),
      ];
    case 'asbr':
      return [
        `Options: ${formatOptions(options)}`,
        `Metric: ${body.metric}`,
        `Destination Router ID: ${formatAddress(body.asbr)}`,
      ];
    case 'external':
      return [
        `Bits: ${formatBits(bytes[LSA_HEADER], 'E F T', '')}`,
        `Metric: ${String(body.metric).padStart(5)}`,
        prefixOptionsLine(options),
        'Referenced LSType: 0',
        `Prefix: ${formatExternal(body.prefix)}`,
        body.forward !== UNSPECIFIED && `Forwarding-Address: ${formatAddress(body.forward)}`,
        body.tag !== 0 && `Tag: ${body.tag}`,
      ];
    case 'link':
      return [
        `Priority: ${body.priority} Options: ${formatOptions(options)}`,
        `LinkLocal Address: ${formatAddress(body.address)}`,
        `Number of Prefix: ${body.prefixes.length}`,
        ...body.prefixes.flatMap((each) => [
          prefixOptionsLine(each.options),
          `Prefix: ${formatPrefix(each.prefix)}`,
        ]),
      ];
    case 'prefixes': {
      const { type, id, router } = body.referenced;
      return [
        `Number of Prefix: ${body.prefixes.length}`,
        `Reference: ${type === LS_TYPE_V3.router ? 'Router' : 'Network'} Id: ${formatAddress(id)} Adv: ${formatAddress(router)}`,
        ...body.prefixes.flatMap((each) => [
          prefixOptionsLine(each.options),
          `Prefix: ${formatPrefix(each.prefix)}`,
          `Metric: ${each.metric}`,
        ]),
      ];
    }
    default:
      return [];
  }
}

function detailLines(entry: Entry, { now }: Router): Line[] {
  const { lsa } = entry;
  const { body } = lsa;
  const content =
    body.kind === 'router'
      ? [
          `    Bits: ---${formatBits(body.flags, 'N W V E B', '')} Options: ${formatOptions(lsa.options)}`,
          ...body.links.flatMap(linkLines),
        ]
      : bodyLines(lsa).map((line) => line && `     ${line}`);
  return [
    `Age: ${String(entry.ageAt(now)).padStart(4)} Type: ${kindOf(lsa).name}`,
    `Link State ID: ${formatAddress(lsa.id)}`,
    `Advertising Router: ${formatAddress(lsa.router)}`,
    `LS Sequence Number: ${hex(lsa.sequence, 8)}`,
    `CheckSum: ${hex(lsa.checksum, 4)} Length: ${lsa.length}`,
    `Duration: ${formatUptime(now - entry.installedAt)}`,
    ...content,
    '',
  ];
}

interface DatabaseValues {
  readonly kind?: string;
  readonly linkstateId?: Ipv4;
  readonly advRouter?: Ipv4;
  readonly selfOriginated?: true;
  readonly detail?: true;
}

export function showDatabase(router: Router, values: DatabaseValues): string {
  const advertiser = values.selfOriginated ? router.id : values.advRouter;
  const type = KINDS.find(({ keyword }) => keyword === values.kind)?.type;
  const isChosen = ({ lsa }: Entry): boolean =>
    (type ?? lsa.type) === lsa.type &&
    (values.linkstateId ?? lsa.id) === lsa.id &&
    (advertiser ?? lsa.router) === lsa.router;
  const scope = type === undefined ? undefined : router.version.codec.scopeOf(type)!.replace('nssa', 'area');
  const section = (of: string, title: string, { entries }: Database): Line[] => {
    if ((scope ?? of) !== of) return [];
    const chosen = [...entries.values()]
      .filter(isChosen)
      .sort(({ lsa: a }, { lsa: b }) => a.type - b.type || a.router - b.router || a.id - b.id);
    const lines = chosen.flatMap((entry) => (values.detail ? detailLines : briefLines)(entry, router));
    return ['', `        ${title}`, '', !values.detail && HEADING, ...lines];
  };
  const areas = [...router.areas.values()];
  return textOf([
    ...areas.flatMap(({ name, database }) =>
      section('area', `Area Scoped Link State Database (Area ${name})`, database),
    ),
    ...areas
      .flatMap(({ database }) => database.interfaces)
      .flatMap(({ name, area, database }) =>
        section('link', `I/F Scoped Link State Database (I/F ${name} in Area ${area.name})`, database!),
      ),
    ...section('as', 'AS Scoped Link State Database', router.externals),
    '',
  ]);
}
