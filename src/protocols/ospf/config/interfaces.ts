// Which of a node's addresses OSPF runs on, and how. In OSPFv2 each subnet of a device is an interface of its
// own. In OSPFv3 a device is one interface, which speaks from its link-local address (RFC 5340 §2.1).
import { isDeepStrictEqual } from 'node:util';
import { LOOPBACK } from '../../../feature/tables/devices.ts';
import { type Nanos, SECOND } from '../../../sim/time.ts';
import { type Assigned, subnetOf } from '../../../stack/devices/device.ts';
import {
  type Address,
  contains,
  type Ipv4,
  isLocalhost,
  type Prefix,
  UNSPECIFIED,
} from '../../../wire/address.ts';
import { type Ipv6, isLinkLocal } from '../../../wire/ipv6-address.ts';
import { INF_TRANS_DELAY, MAX_COST, RXMT_INTERVAL } from '../constants.ts';
import { areaIdOf, type AreaName, BACKBONE } from './area-name.ts';
import { areaRow, isOspf6d, type OspfConfig } from './config.ts';
import type { AuthenticationType, InterfaceRow, LinkRow, Md5Key, NetworkType } from './tables.ts';

export const DEFAULT_HELLO: Nanos = 10 * SECOND;
export const HELLOS_UNTIL_DEAD = 4;
/** FRR's, in Mbit/s. A container's interface reports 10 Gbit/s, and so costs 10. */
export const DEFAULT_BANDWIDTH = 10_000;
const DEFAULT_REFERENCE_BANDWIDTH = 100_000;

export type Authentication =
  | { readonly type: 'none' }
  | { readonly type: 'simple'; readonly password: string }
  | Keyed;

export interface Keyed {
  readonly type: 'md5' | 'hmac-sha-256';
  readonly keys: readonly Md5Key[];
}

type Own = Assigned<Address>;

/** Its address is UNSPECIFIED while it has none. */
export interface InterfaceConfig extends Own {
  readonly name: string;
  readonly network: NetworkType | 'virtual' | 'loopback';
  readonly area: AreaName;
  readonly cost: number;
  readonly priority: number;
  readonly passive: boolean;
  readonly hello: Nanos;
  readonly dead: Nanos;
  readonly retransmit: Nanos;
  /** In seconds, as ages are. */
  readonly transmitDelay: number;
  readonly mtu: number;
  readonly mtuIgnore: boolean;
  readonly instanceId: number;
  /** In OSPFv3, its addresses beside the link-local one. */
  readonly globals?: readonly Own[];
  readonly authentication: Authentication;
  /** Of a virtual link: the area that it crosses, and the ID and the address of its far end. */
  readonly virtual?: {
    readonly index: number;
    readonly transit: number;
    readonly peer: Ipv4;
    readonly address: Address;
  };
}

/** A device, whether it runs or is only planned. */
export interface Attachment {
  readonly name: string;
  readonly addresses: readonly Own[];
  readonly ipv6?: { readonly addresses: readonly (Assigned<Ipv6> & { readonly usable?: boolean })[] };
  readonly pointToPoint?: boolean;
  readonly mtu: number;
}

const NO_ADDRESS: Own = { address: UNSPECIFIED, length: 32 };
const NO_AUTHENTICATION: Authentication = { type: 'none' };

/** Those that mean something beyond its link. */
export function routableAddresses(config: InterfaceConfig): readonly Own[] {
  return config.globals ?? [config];
}

/** As `isDeepStrictEqual`, but quick, since nearly all the values are plain. */
export function isSameInterface(a: InterfaceConfig, b: InterfaceConfig): boolean {
  const keys = Object.keys(a) as (keyof InterfaceConfig)[];
  return keys.every((key) => a[key] === b[key] || isDeepStrictEqual(a[key], b[key]));
}

export function subnetsOf(config: InterfaceConfig): Prefix[] {
  return config.globals ? [...new Set(config.globals.map(subnetOf))] : [subnetOf(config)];
}

function authenticationOf(type: AuthenticationType, { password = '', keys = [] }: LinkRow): Authentication {
  if (type === 'none') return NO_AUTHENTICATION;
  return type === 'simple' ? { type, password } : { type, keys };
}

export function costAt(bandwidth = DEFAULT_BANDWIDTH, reference = DEFAULT_REFERENCE_BANDWIDTH): number {
  return Math.min(MAX_COST, Math.max(1, Math.round(reference / bandwidth)));
}

function interfaceConfig(
  config: OspfConfig,
  { name, mtu, pointToPoint }: Omit<Attachment, 'addresses'>,
  row: InterfaceRow,
  area: AreaName,
  { address, length }: Own,
): InterfaceConfig {
  const { hello = DEFAULT_HELLO } = row;
  const isLoopback = name === LOOPBACK;
  return {
    name,
    address,
    length,
    network: isLoopback ? 'loopback' : (row.network ?? (pointToPoint ? 'point-to-point' : 'broadcast')),
    area,
    cost:
      isLoopback && !isOspf6d(config)
        ? 0
        : (row.cost ?? costAt(config.bandwidths.get(name), config.referenceBandwidth)),
    priority: row.priority ?? 1,
    passive: row.passive ?? config.passive ?? false,
    hello,
    // ospfd's dead interval follows its hello interval.
    dead: row.dead ?? HELLOS_UNTIL_DEAD * (config.family === 4 ? hello : DEFAULT_HELLO),
    retransmit: row.retransmit ?? RXMT_INTERVAL,
    transmitDelay: row.transmitDelay === undefined ? INF_TRANS_DELAY : row.transmitDelay / SECOND,
    mtu,
    mtuIgnore: row.mtuIgnore ?? false,
    instanceId: row.instanceId ?? 0,
    authentication: authenticationOf(
      row.authentication ?? areaRow(config, area)?.authentication ?? 'none',
      row,
    ),
  };
}

/** Linux calls a further address in one subnet secondary, and OSPF leaves it out. */
function primaryAddresses({ addresses }: Attachment): Own[] {
  const isFirst = (own: Own): boolean => addresses.find((other) => subnetOf(other) === subnetOf(own)) === own;
  return addresses.filter((own) => !isLocalhost(own.address) && isFirst(own));
}

function ipv6InterfacesOn(config: OspfConfig, device: Attachment, row: InterfaceRow): InterfaceConfig[] {
  const { area } = row;
  if (area === undefined) return [];
  const addresses = device.ipv6?.addresses ?? [];
  const local = addresses.find(({ address, usable = true }) => usable && isLinkLocal(address));
  const globals = addresses
    .filter(({ address }) => !isLinkLocal(address) && !isLocalhost(address))
    .map(({ address, length }) => ({ address, length }));
  if (device.name === LOOPBACK) return globals.map((own) => interfaceConfig(config, device, row, area, own));
  return [{ ...interfaceConfig(config, device, row, area, local ?? NO_ADDRESS), globals }];
}

export function interfacesOn(config: OspfConfig, device: Attachment): InterfaceConfig[] {
  const row = config.interfaces.get(device.name) ?? {};
  if (config.family === 6) return ipv6InterfacesOn(config, device, row);
  const addresses = primaryAddresses(device);
  if (addresses.length === 0 && row.area !== undefined && device.name !== LOOPBACK)
    return [interfaceConfig(config, device, row, row.area, NO_ADDRESS)];
  const configs: InterfaceConfig[] = [];
  for (const own of addresses) {
    const area =
      row.area ?? config.networks.find(({ prefix }) => contains(prefix, own.peer ?? own.address))?.area;
    if (area !== undefined) configs.push(interfaceConfig(config, device, row, area, own));
  }
  return configs;
}

/** As they are until a path across their areas is found: with no addresses (RFC 2328 §15). */
export function virtualInterfaces(config: OspfConfig): InterfaceConfig[] {
  return config.virtualLinks.map((row, index) => ({
    ...interfaceConfig(config, { name: `VLINK${index}`, mtu: 0 }, row, BACKBONE, NO_ADDRESS),
    network: 'virtual',
    passive: false,
    mtuIgnore: true,
    virtual: { index, transit: areaIdOf(row.area), peer: row.peer, address: UNSPECIFIED },
  }));
}
