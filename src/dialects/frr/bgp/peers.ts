// Finds the neighbour or the peer group that a line names.
import type { Config } from '../../../feature/config.ts';
import { Refused } from '../../../feature/utility.ts';
import type { NeighborConfig } from '../../../protocols/bgp/config/config.ts';
import { BGP_NEIGHBORS, type NeighborRow } from '../../../protocols/bgp/config/tables.ts';
import { type Address, compareAddresses, formatAddress, UNSPECIFIED } from '../../../wire/address.ts';
import type { Writing } from '../part.ts';
import { processOf } from './process.ts';

export const PEER = '<A.B.C.D$peerAddress|X:X::X:X$peerAddress|WORD$peerName>';
export const NEIGHBOR = `neighbor ${PEER}`;

/** One of the two. A name is a group's, or the interface of an unnumbered neighbour. */
export interface PeerValues {
  readonly peerAddress?: Address;
  readonly peerName?: string;
}

export function keyOf({ peerAddress, peerName }: PeerValues): string {
  return peerName ?? formatAddress(peerAddress!);
}

/** The key of one that exists. */
export function knownKey(values: PeerValues, config: Config): string {
  const key = keyOf(values);
  if (config.row(BGP_NEIGHBORS, key)) return key;
  throw new Refused(
    values.peerName === undefined
      ? '% Specify remote-as or peer-group commands first'
      : '% Malformed address or name',
  );
}

/** Undefined while it has no AS. */
export function isInternal(key: string, config: Config): boolean | undefined {
  const { group, remoteAs: own } = config.row(BGP_NEIGHBORS, key)!;
  const remoteAs = own ?? (group === undefined ? undefined : config.row(BGP_NEIGHBORS, group)?.remoteAs);
  return remoteAs === undefined ? undefined : isOwnAs(remoteAs, config);
}

export function isOwnAs(remoteAs: NeighborRow['remoteAs'], config: Config): boolean {
  return remoteAs === 'internal' || remoteAs === processOf(config).asn;
}

/** The key of a neighbour that exists, or those of a group and its members. */
export function withMembers(values: PeerValues, config: Config): string[] {
  const key = knownKey(values, config);
  if (values.peerName === undefined) return [key];
  const members = [...config.rows(BGP_NEIGHBORS)].filter(([, { group }]) => group === key);
  return [key, ...members.map(([member]) => member)];
}

/** The groups by name, the interfaces, and then the neighbours by address. */
export function peersInOrder(config: Config): [key: string, row: NeighborRow][] {
  return [...config.rows(BGP_NEIGHBORS)].sort(([ourKey, ours], [theirKey, theirs]) => {
    if (ours.address !== undefined && theirs.address !== undefined)
      return compareAddresses(ours.address, theirs.address);
    if (ours.address === theirs.address) return ourKey < theirKey ? -1 : 1;
    return ours.address === undefined ? -1 : 1;
  });
}

/** What lines call a neighbour or a group. */
export function wordFor(key: string, { unnumbered }: NeighborRow, device: Writing['device']): string {
  return unnumbered ? device(key) : key;
}

/** A topology's neighbour that shares no segment with the router has no address, and FRR no words for it. */
export function isAddressable({ address, unnumbered }: Pick<NeighborRow, 'address' | 'unnumbered'>): boolean {
  return address !== UNSPECIFIED || unnumbered !== undefined;
}

/** What tables call a neighbour. */
export function neighborWord({ key, address, unnumbered }: NeighborConfig): string {
  return unnumbered ? key : formatAddress(address);
}
