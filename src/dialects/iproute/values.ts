// Numbers and addresses as Linux's commands read them, which is more loosely than YAML does.
import { type Address, bitsOf, type Ipv4, isIpv4, parseMask } from '../../wire/address.ts';
import { type Mac, parseLooseMac } from '../../wire/ethernet.ts';
import { parseIpv6 } from '../../wire/ipv6-address.ts';

/** As C reads it: hexadecimal after `0x`, and octal after `0`. */
export function parseUnsigned(text: string, max = 0xffffffff): number | undefined {
  if (!/^(?:0x[\da-f]+|0[0-7]*|[1-9]\d*)$/i.test(text)) return undefined;
  const value = /^0\d/.test(text) ? Number.parseInt(text, 8) : Number(text);
  return value <= max ? value : undefined;
}

/** Bytes that are left out at the end are zero: `10.1` is 10.1.0.0. */
export function parseDotted(text: string): Ipv4 | undefined {
  const bytes = text.split('.').map((part) => parseUnsigned(part, 255));
  if (bytes.length > 4 || bytes.includes(undefined)) return undefined;
  return bytes.reduce<number>((sum, byte, index) => sum + byte! * (1 << (8 * (3 - index))), 0);
}

export interface Slashed {
  readonly address: Address;
  readonly length?: number;
}

/** An address of either family, with a length or a mask after a slash if it has one. */
export function parseSlashed(text: string): Slashed | undefined {
  const [host, mask, ...rest] = text.split('/');
  const address = parseDotted(host) ?? parseIpv6(host);
  if (address === undefined || rest.length > 0) return undefined;
  if (mask === undefined) return { address };
  const length = parseUnsigned(mask, bitsOf(address)) ?? (isIpv4(address) ? parseMask(mask) : undefined);
  return length === undefined ? undefined : { address, length };
}

/** iproute2 takes no dashes. */
export function parseLinkAddress(text: string): Mac | undefined {
  return text.includes('-') ? undefined : parseLooseMac(text);
}
