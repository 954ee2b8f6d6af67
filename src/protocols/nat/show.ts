import { type Nanos, SECOND } from '../../sim/time.ts';
import type { Flow } from '../../stack/flow-table.ts';
import type { TrackedConnection } from '../../stack/netfilter/connection.ts';
import { formatEnd } from '../../stack/netfilter/events.ts';
import type { Translator } from '../../stack/netfilter/translator.ts';
import { type Address, formatAddress, UNSPECIFIED } from '../../wire/address.ts';
import { protocolName } from '../../wire/ipv4.ts';
import { TYPES } from './settings.ts';

function endsOf({ source, sourcePort, destination, destinationPort }: Flow): [string, string] {
  return [formatEnd(source, sourcePort), formatEnd(destination, destinationPort)];
}

/** `from` opened it to `to`. */
export function connectionRow(connection: TrackedConnection<Address>, now: Nanos): object {
  const { protocol, original, reply, changesSource, changesTarget, state, expiresAt } = connection;
  const [from, to] = endsOf(original);
  const [sentTo, seenAs] = endsOf(reply);
  return {
    protocol: protocolName(protocol),
    from,
    to,
    /** What the far end sees in place of `from`. */
    seenAs: changesSource ? seenAs : undefined,
    /** Where the packets for `to` really go. */
    sentTo: changesTarget ? sentTo : undefined,
    state,
    /** In seconds. */
    expires: Math.ceil((expiresAt - now) / SECOND),
  };
}

export function describeNat(nat: Translator): object {
  const { config, outsideAddress } = nat;
  const { mapping, filtering } = config;
  const type = Object.entries(TYPES).find(
    ([, each]) => each.mapping === mapping && each.filtering === filtering,
  );
  return {
    outside: config.outside,
    address: outsideAddress === UNSPECIFIED ? null : formatAddress(outsideAddress),
    type: type?.[0],
    mapping,
    filtering,
    mappings: nat.mappings().map(({ protocol, address, port, outsidePort, isForward, connections }) => ({
      protocol: protocolName(protocol),
      inside: formatEnd(address, port),
      outside: formatEnd(outsideAddress, outsidePort),
      kind: isForward ? 'forward' : 'dynamic',
      connections,
    })),
  };
}

/** For a NAT that `iptables` set up, whose mappings are only those that its connections have. */
export function describeBindings(connections: Iterable<TrackedConnection>): object {
  const rows = new Map<string, { connections: number }>();
  const count = (protocol: number, inside: string, outside: string, kind: string): void => {
    const fields = { protocol: protocolName(protocol), inside, outside, kind };
    const key = Object.values(fields).join(' ');
    rows.set(key, { ...fields, connections: (rows.get(key)?.connections ?? 0) + 1 });
  };
  for (const { protocol, original, reply, changesSource, changesTarget } of connections) {
    const [from, to] = endsOf(original);
    const [sentTo, seenAs] = endsOf(reply);
    if (changesSource) count(protocol, from, seenAs, 'dynamic');
    if (changesTarget) count(protocol, sentTo, to, 'forward');
  }
  return { mappings: [...rows.values()] };
}
