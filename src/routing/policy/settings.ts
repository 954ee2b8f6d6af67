// The `prefixLists` and `routeMaps` keys of a router, as they are written.
import * as z from 'zod';
import {
  anyAddress,
  boolean,
  type Field,
  integer,
  listOf,
  mapOf,
  oneOf,
  routeSourceName,
  scalar,
  section,
  text,
} from '../../feature/fields.ts';
import { local, setting } from '../../feature/setting.ts';
import type { Address } from '../../wire/address.ts';
import { ORIGINS } from '../../wire/bgp/attributes.ts';
import type { Community } from '../../wire/bgp/community.ts';
import {
  amount,
  asn,
  community,
  expression,
  MAX_UINT32,
  MAX_WEIGHT,
  type PrefixRange,
  prefixRange,
  metricType,
} from './fields.ts';
import type { Action, Amount } from './tables.ts';

const MAX_PREPEND = 100;

export interface Match {
  readonly prefix?: readonly PrefixRange[];
  readonly prefixList?: string;
  readonly nextHop?: Address;
  readonly metric?: number;
  readonly tag?: number;
  readonly interface?: string;
  readonly protocol?: string;
  readonly asPath?: string;
  readonly community?: readonly Community[];
  readonly origin?: number;
  readonly localPref?: number;
  readonly peer?: Address;
}

export interface Changes {
  readonly metric?: Amount;
  /** BGP's word for the metric. */
  readonly med?: Amount;
  readonly metricType?: 1 | 2;
  readonly tag?: number;
  readonly nextHop?: Address;
  readonly localPref?: Amount;
  readonly weight?: number;
  readonly origin?: number;
  /** How many copies of the router's own AS. */
  readonly prepend?: number;
  readonly excludeAsns?: readonly number[];
  readonly community?: readonly Community[];
  readonly removeCommunity?: readonly Community[];
}

/** An entry of a route map, with its lists written in place. */
export interface Rule {
  readonly match?: Match;
  readonly set?: Changes;
  readonly action: 'accept' | 'reject';
  readonly call?: string;
  readonly continue?: boolean;
}

interface ListedRange {
  readonly action: Action;
  readonly range: PrefixRange;
}

export function listName(): Field<string> {
  return scalar('a name without spaces', (written) => (/^\S+$/.test(written) ? written : undefined));
}

export function origin(): Field<number> {
  return oneOf(ORIGINS).transform((word) => ORIGINS.indexOf(word));
}

export function rules(): Field<Rule[]> {
  const number = integer(0, MAX_UINT32).optional();
  const communities = listOf(community()).optional();
  return listOf(
    section({
      match: section({
        prefix: listOf(prefixRange()).optional(),
        prefixList: listName().optional(),
        nextHop: anyAddress().optional(),
        metric: number,
        tag: number,
        interface: text().optional(),
        protocol: routeSourceName().optional(),
        asPath: expression().optional(),
        community: communities,
        origin: origin().optional(),
        localPref: number,
        peer: anyAddress().optional(),
      }).optional(),
      set: section({
        metric: amount().optional(),
        med: amount().optional(),
        metricType: metricType().optional(),
        tag: number,
        nextHop: anyAddress().optional(),
        localPref: amount().optional(),
        weight: integer(0, MAX_WEIGHT).optional(),
        origin: origin().optional(),
        prepend: integer(0, MAX_PREPEND).optional(),
        excludeAsns: listOf(asn()).optional(),
        community: communities,
        removeCommunity: communities,
      }).optional(),
      action: oneOf(['accept', 'reject']).default('accept'),
      call: listName().optional(),
      continue: boolean().optional(),
    }),
  );
}

function listedRange(): Field<ListedRange> {
  const permitted = prefixRange().transform((range): ListedRange => ({ action: 'permit', range }));
  const denied = section({ reject: prefixRange() }).transform(({ reject: range }): ListedRange => ({
    action: 'deny',
    range,
  }));
  return z.union([permitted, denied]);
}

export const PREFIX_LISTS_SETTING = local(
  setting('router', 'prefixLists', 'Named lists of prefixes, for route maps and BGP neighbours', () =>
    mapOf(listName(), listOf(listedRange())),
  ),
);

export const ROUTE_MAPS_SETTING = local(
  setting('router', 'routeMaps', 'Named lists of rules that filter and change routes', () =>
    mapOf(listName(), rules()),
  ),
);
