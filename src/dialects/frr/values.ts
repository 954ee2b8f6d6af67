// Values that commands of several parts take.
import { Refused } from '../../feature/utility.ts';
import {
  type Address,
  familyOf,
  type Ipv4,
  lengthOfMask,
  maskOf,
  type Prefix,
  prefixOf,
} from '../../wire/address.ts';

export interface PrefixValues {
  readonly prefix?: Prefix;
  readonly network?: Ipv4;
  readonly mask?: Ipv4;
}

/** The length that an address had before CIDR (RFC 791). */
function classfulLength(address: Ipv4): number {
  if (address === 0) return 0;
  if (address < 0x8000_0000) return 8;
  return address < 0xc000_0000 ? 16 : 24;
}

/** A prefix that is written with a length, with a mask, or by its class. */
export function prefixIn({ prefix, network = 0, mask }: PrefixValues): Prefix {
  if (prefix !== undefined) return prefix;
  const length = mask === undefined ? classfulLength(network) : lengthOfMask(mask);
  if (mask !== undefined && maskOf(length) >>> 0 !== mask)
    throw new Refused('% Inconsistent address and mask');
  return prefixOf(network, length);
}

/** How commands write each family. */
export const SPELLINGS = {
  4: { ip: 'ip', address: 'A.B.C.D', prefix: 'A.B.C.D/M', length: '(0-32)' },
  6: { ip: 'ipv6', address: 'X:X::X:X', prefix: 'X:X::X:X/M', length: '(0-128)' },
} as const;

export function ipWord(value: Address | Prefix): string {
  return SPELLINGS[familyOf(value)].ip;
}
