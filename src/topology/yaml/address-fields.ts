// How a topology writes addresses, subnets and routes. Each key takes both families.
import * as z from 'zod';
import {
  anyAddress,
  anyPrefix,
  type Field,
  integer,
  listOf,
  maskRefusal,
  nodeName,
  Refusal,
  scalar,
  section,
} from '../../feature/fields.ts';
import type { Peer } from '../../feature/peers.ts';
import type { Assigned } from '../../stack/devices/device.ts';
import { STATIC } from '../../stack/routes.ts';
import {
  type Address,
  DEFAULT_PREFIX,
  familyOf,
  isIpv4,
  isIpv6,
  isLocalhost,
  isMulticast,
  parseAddress,
  parseIp,
  parseIpCidr,
  type Prefix,
} from '../../wire/address.ts';
import { IPV6_ANY, type Ipv6, parseZoned } from '../../wire/ipv6-address.ts';

export interface Written<Kind extends Address> {
  readonly address: Kind;
  readonly length?: number;
}

/** An item of a member's `ip`. */
export type WrittenAddress = 'auto' | 'dhcp' | 'none' | 'slaac' | Written<Address>;

/** A neighbour. The zone of a link-local address is a device's name. */
export type Via = Peer | { readonly address: Ipv6; readonly zone: string | undefined; readonly node?: never };

/** A next hop of a static route, or null for a blackhole. */
export interface WrittenHop {
  readonly via: Via | null;
  readonly distance: number;
}

const NOWHERE = '';

export function isForIpv6(item: WrittenAddress): item is 'slaac' | Written<Ipv6> {
  return typeof item === 'object' ? isIpv6(item.address) : item === 'slaac';
}

function messageOfField(field: Field<unknown>, written: string): Refusal {
  return new Refusal(field.safeParse(written).error!.issues[0].message);
}

function ownAddress(written: string): Written<Address> | Refusal | undefined {
  const bare = parseIp(written.trim());
  const value = bare === undefined ? parseIpCidr(written.trim()) : { address: bare };
  if (!value) return maskRefusal(written);
  const { address } = value;
  const isReserved = isIpv4(address) ? address >>> 24 === 0 || address >>> 28 === 0xf : address === IPV6_ANY;
  if (!isReserved && !isMulticast(address) && !isLocalhost(address)) return value;
  return new Refusal(`\`${written}\` cannot be a node's address`);
}

export function memberAddresses(): Field<WrittenAddress[]> {
  const one = scalar<WrittenAddress>(
    'an address such as 10.0.1.10, 10.0.1.10/24 or 2001:db8::10, auto, dhcp, slaac or none',
    (written) => {
      const word = written.trim().toLowerCase();
      return word === 'auto' || word === 'dhcp' || word === 'none' || word === 'slaac'
        ? word
        : ownAddress(written);
    },
  );
  const isCoherent = ([first, ...others]: WrittenAddress[]): boolean =>
    others.every((each) => typeof each === 'object' && first !== 'none' && first !== 'dhcp');
  return listOf(one)
    .refine((list) => list.length > 0, 'the value is missing. Write an address, auto, dhcp, slaac or none.')
    .refine(
      (list) => isCoherent(list.filter((each) => !isForIpv6(each))),
      'a list holds addresses, of which the first may be `auto`',
    );
}

export function loopbacks(): Field<Assigned<Address>[]> {
  const one = scalar('an address, such as 10.255.0.1 or 10.9.0.1/24', ownAddress).transform(
    ({ address, length = isIpv4(address) ? 32 : 128 }) => ({ address, length }),
  );
  return listOf(one).refine(
    (list) => list.length > 0,
    'the value is missing. Write an address, such as 10.255.0.1.',
  );
}

export function subnets(): Field<Prefix[]> {
  const pair = z
    .array(anyPrefix())
    .refine(
      (list) => list.length > 0 && new Set(list.map(familyOf)).size === list.length,
      'a segment has one subnet of each family',
    );
  return z.union([anyPrefix().transform((subnet) => [subnet]), pair]);
}

/** `nowhere` is the word that stands for no next hop; it is read as null. */
function via(nowhere: string): Field<Via | null> {
  const neighbour = nodeName();
  return scalar<Via | typeof NOWHERE>(`an address, a neighbour's name or ${nowhere}`, (written) => {
    if (written.toLowerCase() === nowhere) return NOWHERE;
    const dotted = parseAddress(written.trim());
    if (dotted !== undefined) return { address: dotted };
    const node = neighbour.safeParse(written).data;
    if (node !== undefined && !written.includes(':')) return { node };
    return (
      parseZoned(written.trim()) ??
      messageOfField(/^[\d./]+$|:/.test(written) ? anyAddress() : neighbour, written)
    );
  }).transform((value) => (value === NOWHERE ? null : value));
}

/** One for both families, or a list with one for each. `none` is an empty list. */
export function gateways(): Field<Via[]> {
  const pair = z
    .array(via('none'))
    .refine(
      (list) =>
        new Set(list.map((each) => each?.address && familyOf(each.address))).size === list.length &&
        list.length <= 2,
      'a host has one gateway of each family',
    );
  return z
    .union([via('none').transform((one) => [one]), pair])
    .transform((list) => list.filter((each) => each !== null));
}

export function destination(): Field<Prefix> {
  const field = anyPrefix();
  return scalar('a prefix', (written) =>
    written.toLowerCase() === 'default'
      ? DEFAULT_PREFIX
      : (field.safeParse(written).data ?? messageOfField(field, written)),
  );
}

export function nextHops(): Field<WrittenHop[]> {
  const { distance } = STATIC;
  const short = via('blackhole').transform((to) => ({ via: to, distance }));
  const long = section({ via: via('blackhole'), distance: integer(1, 255).default(distance) });
  const isAlone = (hop: WrittenHop, hops: readonly WrittenHop[]): boolean =>
    hops.every((other) => other === hop || other.distance !== hop.distance);
  return listOf(z.union([short, long]))
    .refine((hops) => hops.length > 0, 'the value is missing. Write a next hop, a list of them or blackhole.')
    .refine(
      (hops) => hops.every((hop) => hop.via !== null || isAlone(hop, hops)),
      'a blackhole has no other next hops',
    );
}
