// What both versions check in a packet that is signed with a key (RFC 2328 §D.5.3, RFC 7166 §4.6).
import type { Address } from '../../../wire/address.ts';
import type { Keyed } from '../config/interfaces.ts';
import type { Md5Key } from '../config/tables.ts';
import type { OspfInterface } from './interface.ts';
import { differ, digestOf, keyIdMismatch, type Mismatch, secretMismatch } from './mismatch.ts';

/** What FRR signs with while it has no key. No router accepts it. */
const NO_KEY: Md5Key = { id: 0, key: '' };

interface Signature {
  readonly keyId: number;
  readonly sequence: number;
  /** Packets of one series must come in order. */
  readonly series: number;
  holds(key: string): boolean;
}

export function signingKey({ keys }: Keyed): Md5Key {
  return keys.at(-1) ?? NO_KEY;
}

export function checkSignature(
  iface: OspfInterface,
  ours: Keyed,
  source: Address,
  signature: Signature,
): Mismatch | undefined {
  const { keyId, sequence, series } = signature;
  const key = ours.keys.find(({ id }) => id === keyId);
  if (!key) return keyIdMismatch(ours, keyId);
  if (!signature.holds(key.key)) return secretMismatch(`${digestOf(ours)} key`);
  const neighbor = iface.neighbors.find(({ address }) => address === source);
  if (!neighbor) return undefined;
  const latest = (neighbor.signedSequences ??= []);
  if (sequence < latest[series]) return differ(`${digestOf(ours)} sequence`, latest[series], sequence);
  latest[series] = sequence;
  return undefined;
}
