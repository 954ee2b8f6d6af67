// Which sessions are told the same things, and so can share an update group.
import { createHash } from 'node:crypto';
import type { Entry, RouteMapEntry } from '../../../routing/policy/tables.ts';
import type { NamedMap } from '../config/config.ts';
import type { Exchange } from '../sessions/exchange.ts';

function entriesIn(map: NamedMap | undefined): RouteMapEntry[] {
  return [...(map?.policy ?? [])].flatMap(([key, entries]) => (key.startsWith('route-map ') ? entries : []));
}

const digests = new WeakMap<readonly Entry[], string>();

/** Stands for a list in a key, since thousands of neighbours may share a list of thousands of entries. */
function digestOf(list: readonly Entry[]): string {
  if (!digests.has(list))
    digests.set(list, createHash('sha256').update(JSON.stringify(list)).digest('base64'));
  return digests.get(list)!;
}

export function groupKeyOf({ config, session, sendsIpv6Hops }: Exchange): string {
  const { options, outbound } = config;
  const entries = [...entriesIn(outbound?.routeMap), ...entriesIn(options.unsuppressMap)];
  const minds = {
    asn: options.asOverride || options.removePrivateAs || options.senderLoopDetection,
    address: entries.some(({ matchPeer }) => matchPeer !== undefined),
  };
  // A neighbour's rules become a map and lists that are named after it. Equal rules are equal all the same.
  const madeName = entries.at(0)?.title === undefined ? undefined : outbound?.routeMap?.name;
  const isMade = (name: string): boolean => madeName !== undefined && name.startsWith(madeName);
  const plain = (_: string, value: unknown): unknown => {
    if (value instanceof Map)
      return Array.from(value.values(), (list: Entry[]) => (isMade(list[0].name) ? list : digestOf(list)));
    return typeof value === 'string' && isMade(value) ? value.slice(madeName!.length) : value;
  };
  const key = [
    config.external,
    config.confederate,
    config.relation === 'customer',
    config.nextHopSelf,
    config.reflectorClient,
    config.needsPolicy,
    config.localAs,
    session.current!.asnSize,
    sendsIpv6Hops,
    minds.asn ? config.remoteAsn : 0,
    minds.address ? config.address : 0,
    options,
    outbound,
  ];
  const hasPolicy = outbound ?? options.unsuppressMap ?? options.defaultOriginate;
  return JSON.stringify(key, hasPolicy ? plain : undefined);
}
