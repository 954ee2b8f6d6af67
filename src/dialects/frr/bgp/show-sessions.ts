// `show ip bgp summary` and `show ip bgp neighbors`.
import type { Config } from '../../../feature/config.ts';
import type { Filters } from '../../../protocols/bgp/config/config.ts';
import {
  BGP_NEIGHBOR_FAMILIES,
  BGP_NEIGHBORS,
  neighborFamilyKey,
} from '../../../protocols/bgp/config/tables.ts';
import type { AddressFamily } from '../../../protocols/bgp/family.ts';
import type { Exchange } from '../../../protocols/bgp/sessions/exchange.ts';
import { describeFailure } from '../../../protocols/bgp/sessions/failure.ts';
import type { Session } from '../../../protocols/bgp/sessions/session.ts';
import type { Speaker } from '../../../protocols/bgp/speaker.ts';
import { formatAddress, UNSPECIFIED } from '../../../wire/address.ts';
import { formatUptime } from '../layout.ts';
import type { Line } from '../part.ts';
import { isAddressable, neighborWord } from './peers.ts';
import { seconds } from './process.ts';
import { tableVersion } from './show-paths.ts';

const HEADINGS =
  'Neighbor        V         AS   MsgRcvd   MsgSent   TblVer  InQ OutQ  Up/Down State/PfxRcd   PfxSnt Desc';
const WIDTHS = [11, 10, 10, 9, 5, 5, 9, 13, 9];

export function sessionsInOrder({ sessions }: Speaker): Session[] {
  return sessions
    .filter(({ config }) => isAddressable(config))
    .sort((a, b) =>
      a.config.unnumbered && b.config.unnumbered
        ? a.config.key.localeCompare(b.config.key, 'en', { numeric: true })
        : a.place - b.place,
    );
}

/** A topology's neighbour goes by its name. */
function descriptionOf({ config: { key } }: Session, config: Config): string | undefined {
  const row = config.row(BGP_NEIGHBORS, key);
  return row?.description ?? row?.name;
}

export function keepsReceived({ config: { key }, family }: Exchange, config: Config): boolean {
  const { group, name } = config.row(BGP_NEIGHBORS, key) ?? {};
  const isOn = (each: string): boolean =>
    config.row(BGP_NEIGHBOR_FAMILIES, neighborFamilyKey(family.version, each))?.softReconfiguration === true;
  return name !== undefined || isOn(key) || (group !== undefined && isOn(group));
}

function messagesSent({ updatesSent, othersSent }: Session): number {
  return updatesSent + othersSent;
}

function uptimeOf({ speaker, changedAt, timesEstablished }: Session): string {
  return timesEstablished === 0 ? 'never' : formatUptime(speaker.kernel.sim.now - changedAt);
}

function stateOf({ state, failure }: Session): string {
  if (failure?.cause === 'shutdown') return 'Idle (Admin)';
  return failure?.cause === 'too-many-prefixes' ? 'Idle (PfxCt)' : state;
}

function prefixCounts(exchange: Exchange): (string | number)[] {
  const { session, config, accepted } = exchange;
  if (!session.current) return [stateOf(session), 0];
  if (!exchange.open) return ['NoNeg', 'NoNeg'];
  return [
    config.needsPolicy && !config.inbound ? '(Policy)' : accepted,
    config.needsPolicy && !config.outbound ? '(Policy)' : exchange.advertCount,
  ];
}

function summaryRow(exchange: Exchange, config: Config): string {
  const { session } = exchange;
  const { remoteAsn } = session.config;
  const cells = [
    remoteAsn,
    session.messagesReceived,
    messagesSent(session),
    0,
    0,
    0,
    uptimeOf(session),
    ...prefixCounts(exchange),
  ];
  const aligned = cells.map((cell, index) => ` ${String(cell).padStart(WIDTHS[index] - 1)}`).join('');
  return `${neighborWord(session.config).padEnd(15)} 4${aligned} ${descriptionOf(session, config)?.slice(0, 20) ?? 'N/A'}`;
}

export function summary(families: readonly AddressFamily[], config: Config): string {
  return (
    families.flatMap((family) => summaryLines(family, config)).join('\n') ||
    '% No BGP neighbors found in VRF default'
  );
}

function summaryLines(family: AddressFamily, config: Config): string[] {
  const { routerId, asn } = family.config;
  const exchanges = sessionsInOrder(family.speaker).flatMap(
    (session) => session.exchange(family.version) ?? [],
  );
  if (exchanges.length === 0) return [];
  return [
    '',
    `IPv${family.version} Unicast Summary (VRF default):`,
    `BGP router identifier ${formatAddress(routerId)}, local AS number ${asn} vrf-id 0`,
    `BGP table version ${tableVersion(family)}`,
    `Peers ${exchanges.length}`,
    '',
    HEADINGS,
    ...exchanges.map((exchange) => summaryRow(exchange, config)),
    '',
    `Total number of neighbors ${exchanges.length}`,
  ];
}

function filterLines(
  filters: Filters | undefined,
  way: 'Incoming' | 'Outgoing',
  needsPolicy: boolean,
): Line[] {
  const bound = way === 'Incoming' ? 'Inbound' : 'Outbound';
  if (!filters) return [needsPolicy && `  ${bound} updates discarded due to missing policy`];
  const { prefixList, distributeList, filterList, routeMap } = filters;
  return [
    `  ${bound} path policy configured`,
    prefixList && `  ${way} update prefix filter list is ${prefixList}`,
    distributeList && `  ${way} update network filter list is ${distributeList}`,
    filterList && `  ${way} update AS path filter list is ${filterList}`,
    routeMap && `  Route map for ${way.toLowerCase()} advertisements is ${routeMap.name}`,
  ];
}

function familyLines(exchange: Exchange, config: Config): Line[] {
  const { inbound, outbound, needsPolicy, reflectorClient, nextHopSelf, options, maximumPrefix } =
    exchange.config;
  return [
    ` For address family: IPv${exchange.family.version} Unicast`,
    reflectorClient && '  Route-Reflector Client',
    keepsReceived(exchange, config) && '  Inbound soft reconfiguration allowed',
    nextHopSelf !== false && '  NEXT_HOP is always this router',
    !options.withoutCommunities && '  Community attribute sent to this neighbor(all)',
    options.defaultOriginate && '  Default information originate',
    ...filterLines(inbound, 'Incoming', needsPolicy),
    ...filterLines(outbound, 'Outgoing', needsPolicy),
    `  ${exchange.accepted} accepted prefixes`,
    maximumPrefix && `  Maximum prefixes allowed ${maximumPrefix.limit}`,
    '',
  ];
}

function countLine(name: string, sent: number, received: number): string {
  return `    ${name.padEnd(14)}${String(sent).padStart(11)}${String(received).padStart(11)}`;
}

function connectionLines(session: Session): Line[] {
  const { current, failure, timesEstablished, config } = session;
  const tcp = current?.tcp;
  return [
    `  Connections established ${timesEstablished}; dropped ${timesEstablished - (current ? 1 : 0)}`,
    failure && `  Last reset ${uptimeOf(session)},  ${describeFailure(failure)}`,
    `  ${config.ttl === undefined ? 'Internal' : 'External'} BGP neighbor may be up to ${config.ttl ?? 255} hops away.`,
    tcp && `Local host: ${formatAddress(tcp.localAddress)}, Local port: ${tcp.localPort}`,
    tcp && `Foreign host: ${formatAddress(tcp.remoteAddress)}, Foreign port: ${tcp.remotePort}`,
    tcp && `Nexthop: ${formatAddress(tcp.localAddress)}`,
    `BGP Connect Retry Timer in Seconds: ${seconds(config.connectRetry)}`,
  ];
}

export function neighborDetails(session: Session, config: Config): string {
  const { current, speaker, state } = session;
  const { key, address, remoteAsn, ownAsn, external, confederate, disabled } = session.config;
  const shown = address === UNSPECIFIED ? 'None' : formatAddress(address);
  const where = session.config.unnumbered ? `on ${key}: ${shown}` : `is ${shown}`;
  const hold = current?.hold ?? session.config.hold;
  const keepalive = Math.min(session.config.keepalive, hold / 3);
  const [description, group] = [descriptionOf(session, config), config.row(BGP_NEIGHBORS, key)?.group];
  const link = external ? 'external' : confederate ? 'confed-external' : 'internal';
  const [theirId, ourId] = [session.routerId, speaker.config.routerId].map(formatAddress);
  const lines = [
    `BGP neighbor ${where}, remote AS ${remoteAsn}, local AS ${ownAsn}, ${link} link`,
    description && ` Description: ${description}`,
    group && ` Member of peer-group ${group} for session parameters`,
    disabled === 'shutdown' && ' Administratively shut down',
    `  BGP version 4, remote router ID ${theirId}, local router ID ${ourId}`,
    `  BGP state = ${state}${current ? `, up for ${uptimeOf(session)}` : ''}`,
    `  Hold time is ${seconds(hold)} seconds, keepalive interval is ${seconds(keepalive)} seconds`,
    '  Message statistics:',
    '                         Sent       Rcvd',
    countLine('Updates:', session.updatesSent, session.updatesReceived),
    countLine('Total:', messagesSent(session), session.messagesReceived),
    `  Minimum time between advertisement runs is ${seconds(session.config.options.mrai ?? speaker.config.mrai)} seconds`,
    '',
    ...session.exchanges.flatMap((exchange) => familyLines(exchange, config)),
    ...connectionLines(session),
    '',
  ];
  return lines.filter((line) => typeof line === 'string').join('\n');
}
