// Neighbour discovery's five messages (RFC 4861 §4), with preferences and routes (RFC 4191) and DNS (RFC 8106).
import { concatenate, type Decoded, decoded, malformed, NO_BYTES, read32, write32 } from './bytes.ts';
import { type Mac, readMac, writeMac } from './ethernet.ts';
import type { IcmpMessage } from './icmp.ts';
import { ICMPV6 } from './icmpv6.ts';
import type { Ipv6 } from './ipv6-address.ts';
import { ipv6Bytes, readIpv6 } from './ipv6-bytes.ts';
import {
  type AdvertisedOptions,
  encodeAdvertisedOptions,
  NDP_OPTION,
  type NdpOption,
  ndpOption,
  type Preference,
  PREFERENCES,
  readAdvertisedOptions,
  splitOptions,
} from './ndp-options.ts';

/** So that a receiver knows that no router has passed the message on. */
export const NDP_HOP_LIMIT = 255;

export interface RouterAdvertisement extends AdvertisedOptions {
  /** 0, here and in the two times, leaves the host's own value. */
  readonly hopLimit: number;
  /** Addresses, or other settings, are to be had from DHCPv6. */
  readonly managed: boolean;
  readonly other: boolean;
  readonly preference: Preference;
  /** In seconds. 0 if it is no default router. */
  readonly lifetime: number;
  /** In milliseconds. */
  readonly reachableTime: number;
  readonly retransmitTime: number;
}

/** `mac` is the sender's in the first three, and the target's in the last two. */
export type NdpMessage = { readonly mac: Mac | undefined } & (
  | { readonly kind: 'routerSolicitation' }
  | ({ readonly kind: 'routerAdvertisement' } & RouterAdvertisement)
  | { readonly kind: 'neighborSolicitation'; readonly target: Ipv6 }
  | {
      readonly kind: 'neighborAdvertisement';
      readonly target: Ipv6;
      readonly router: boolean;
      readonly solicited: boolean;
      readonly override: boolean;
    }
  | {
      readonly kind: 'redirect';
      readonly target: Ipv6;
      readonly destination: Ipv6;
      readonly quoted: Uint8Array;
    }
);

export type Ndp<Kind extends NdpMessage['kind']> = Extract<NdpMessage, { kind: Kind }>;

/** By type: how many bytes come between the ICMPv6 header and the options. */
const NDP_FIXED_PART: Readonly<Record<number, number>> = { 133: 0, 134: 8, 135: 16, 136: 16, 137: 32 };

export function isNdp(type: number): boolean {
  return type >= ICMPV6.routerSolicitation && type <= ICMPV6.redirect;
}

function macOptionOf(type: number): number {
  return type < ICMPV6.neighborAdvertisement ? NDP_OPTION.sourceMac : NDP_OPTION.targetMac;
}

function partsOf(message: NdpMessage): { rest: number; fixed: Uint8Array[]; options?: Uint8Array[] } {
  switch (message.kind) {
    case 'routerSolicitation':
      return { rest: 0, fixed: [] };
    case 'routerAdvertisement': {
      const { hopLimit, managed, other, preference, lifetime } = message;
      const flags = (Number(managed) << 7) | (Number(other) << 6) | (PREFERENCES.indexOf(preference) << 3);
      const times = new Uint8Array(8);
      write32(times, 0, message.reachableTime);
      write32(times, 4, message.retransmitTime);
      const rest = ((hopLimit << 24) | (flags << 16) | lifetime) >>> 0;
      return { rest, fixed: [times], options: encodeAdvertisedOptions(message) };
    }
    case 'neighborSolicitation':
      return { rest: 0, fixed: [ipv6Bytes(message.target)] };
    case 'neighborAdvertisement': {
      const flags = 4 * Number(message.router) + 2 * Number(message.solicited) + Number(message.override);
      return { rest: (flags << 29) >>> 0, fixed: [ipv6Bytes(message.target)] };
    }
    case 'redirect': {
      const options = [ndpOption(NDP_OPTION.redirected, new Uint8Array(6), message.quoted)];
      return { rest: 0, fixed: [ipv6Bytes(message.target), ipv6Bytes(message.destination)], options };
    }
  }
}

export function encodeNdp(message: NdpMessage): IcmpMessage {
  const type = ICMPV6[message.kind];
  const { rest, fixed, options = [] } = partsOf(message);
  if (message.mac !== undefined) {
    const mac = new Uint8Array(6);
    writeMac(mac, 0, message.mac);
    fixed.push(ndpOption(macOptionOf(type), mac));
  }
  return { type, code: 0, rest, body: concatenate([...fixed, ...options]) };
}

function messageOf({ type, rest, body }: IcmpMessage, options: readonly NdpOption[]): NdpMessage {
  const find = (wanted: number): Uint8Array | undefined =>
    options.find((each) => each.type === wanted)?.bytes;
  const macBytes = find(macOptionOf(type));
  const mac = macBytes && readMac(macBytes, 2);
  const bit = (index: number): boolean => ((rest >>> index) & 1) === 1;
  if (type === ICMPV6.routerSolicitation) return { kind: 'routerSolicitation', mac };
  if (type === ICMPV6.routerAdvertisement) {
    return {
      kind: 'routerAdvertisement',
      mac,
      hopLimit: rest >>> 24,
      managed: bit(23),
      other: bit(22),
      preference: PREFERENCES[(rest >>> 19) & 3] ?? 'medium',
      lifetime: rest & 0xffff,
      reachableTime: read32(body, 0),
      retransmitTime: read32(body, 4),
      ...readAdvertisedOptions(options),
    };
  }
  const target = readIpv6(body, 0);
  if (type === ICMPV6.neighborSolicitation) return { kind: 'neighborSolicitation', mac, target };
  if (type === ICMPV6.neighborAdvertisement)
    return {
      kind: 'neighborAdvertisement',
      mac,
      target,
      router: bit(31),
      solicited: bit(30),
      override: bit(29),
    };
  const quoted = find(NDP_OPTION.redirected)?.subarray(8) ?? NO_BYTES;
  return { kind: 'redirect', mac, target, destination: readIpv6(body, 16), quoted };
}

/** For a message whose type `isNdp`. */
export function decodeNdp(
  message: IcmpMessage,
): Decoded<NdpMessage, 'truncated' | 'bad-code' | 'bad-option'> {
  const fixed = NDP_FIXED_PART[message.type];
  if (message.body.length < fixed) return malformed('truncated');
  if (message.code !== 0) return malformed('bad-code');
  const options = splitOptions(message.body.subarray(fixed));
  // RFC 2464 §6: an Ethernet address fills one unit.
  const isSound = options?.every(
    ({ type, bytes }) => type !== macOptionOf(message.type) || bytes.length === 8,
  );
  return options && isSound ? decoded(messageOf(message, options)) : malformed('bad-option');
}
