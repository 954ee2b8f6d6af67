import { type Call, NotEmulated, Refused, type Utility } from '../../feature/utility.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import type { Flow } from '../../stack/flow-table.ts';
import type { TrackedConnection, TrackedState } from '../../stack/netfilter/connection.ts';
import { ECHO_TYPES, isIcmp, NO_PORT } from '../../stack/netfilter/headers.ts';
import { connectionsOf, forgetConnections } from '../../stack/netfilter/tracked.ts';
import { spaced } from '../../text/words.ts';
import { type Address, familyOf, formatAddress } from '../../wire/address.ts';
import { PROTOCOL_TCP, PROTOCOL_UDP, protocolName } from '../../wire/ipv4.ts';
import { type Options, optionsOf } from '../shell/utilities/common.ts';
import { printLines } from './iptables.ts';

const PROGRAM = 'conntrack v1.4.7 (conntrack-tools)';

const TCP_STATES: Record<TrackedState, string> = {
  unreplied: 'SYN_SENT',
  established: 'ESTABLISHED',
  'half-closed': 'FIN_WAIT',
  closed: 'TIME_WAIT',
  reset: 'CLOSE',
};

const LONG_OPTIONS = {
  dump: 'L',
  family: 'f',
  flush: 'F',
  count: 'C',
  delete: 'D',
  proto: 'p',
  protonum: 'p',
  src: 's',
  'orig-src': 's',
  dst: 'd',
  'orig-dst': 'd',
  'src-nat': 'n',
  'dst-nat': 'g',
  'any-nat': 'j',
};

function formatFlow(protocol: number, { source, sourcePort, destination, destinationPort }: Flow): string {
  const addresses = `src=${formatAddress(source)} dst=${formatAddress(destination)}`;
  if (!isIcmp(protocol))
    return spaced(addresses, sourcePort !== NO_PORT && `sport=${sourcePort} dport=${destinationPort}`);
  const [request, reply] = ECHO_TYPES[protocol];
  const [type, id] = sourcePort === NO_PORT ? [reply, destinationPort] : [request, sourcePort];
  return `${addresses} type=${type} code=0 id=${id}`;
}

function formatConnection(
  { protocol, original, reply, replied, state, expiresAt }: TrackedConnection<Address>,
  now: Nanos,
): string {
  const isKnown = [PROTOCOL_TCP, PROTOCOL_UDP].includes(protocol) || isIcmp(protocol);
  return spaced(
    `${(isKnown ? protocolName(protocol) : 'unknown').padEnd(8)} ${protocol} ${Math.floor((expiresAt - now) / SECOND)}`,
    protocol === PROTOCOL_TCP && TCP_STATES[state],
    formatFlow(protocol, original),
    !replied && '[UNREPLIED]',
    formatFlow(protocol, reply),
    replied && protocol === PROTOCOL_TCP && '[ASSURED]',
    'mark=0 use=1',
  );
}

function isSelected(
  { protocol, original, changesSource, changesTarget }: TrackedConnection<Address>,
  options: Options,
): boolean {
  const fits = (letter: string, ...words: string[]): boolean =>
    options.values(letter).every((value) => words.includes(value.toLowerCase()));
  return (
    fits('p', protocolName(protocol), String(protocol)) &&
    fits('s', formatAddress(original.source)) &&
    fits('d', formatAddress(original.destination)) &&
    (!options.has('n') || changesSource) &&
    (!options.has('g') || changesTarget) &&
    (!options.has('j') || changesSource || changesTarget)
  );
}

function run(call: Call): number | void {
  const options = optionsOf(call, 'LFCDf:p:s:d:ngj', LONG_OPTIONS);
  const other = options.operands.find((word) => word !== 'conntrack');
  if (other) throw new NotEmulated(`\`conntrack\` with \`${other}\``);
  const family = options.value('f');
  const isOfFamily = ({ original }: TrackedConnection<Address>): boolean =>
    family === undefined || family === `ipv${familyOf(original.source)}`;
  const isChosen = (connection: TrackedConnection<Address>): boolean =>
    isOfFamily(connection) && isSelected(connection, options);
  const selected = connectionsOf(call.kernel).filter(isChosen);
  const action = ['L', 'F', 'C', 'D'].find((letter) => options.has(letter));
  if (!action) throw new Refused(`${PROGRAM}: no command specified`, 2);
  if (action === 'C') return printLines(call, [String(selected.length)]);
  if (action !== 'F')
    printLines(
      call,
      selected.map((connection) => formatConnection(connection, call.kernel.sim.now)),
    );
  if (action !== 'L') forgetConnections(call.kernel, isChosen);
  const summary = `${selected.length} flow entries have been ${action === 'L' ? 'shown' : 'deleted'}`;
  call.printError(
    `${PROGRAM}: ${action === 'F' ? 'connection tracking table has been emptied' : summary}.\n`,
  );
  return Number(action === 'D' && selected.length === 0);
}

export const conntrack: Utility = {
  names: ['conntrack'],
  summary: 'lists or forgets the tracked connections',
  example: 'r1: conntrack -L',
  run,
};
