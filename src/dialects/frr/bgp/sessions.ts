// The `neighbor` lines that make a session.
import { type Config, deleteRow, type Edit, setRow } from '../../../feature/config.ts';
import { Refused } from '../../../feature/utility.ts';
import {
  BGP_NEIGHBOR_FAMILIES,
  BGP_NEIGHBORS,
  neighborFamilyKey,
  type NeighborRow,
} from '../../../protocols/bgp/config/tables.ts';
import { SECOND } from '../../../sim/time.ts';
import {
  type Address,
  FAMILIES,
  formatAddress,
  isLinkScoped,
  parseIp,
  UNSPECIFIED,
} from '../../../wire/address.ts';
import { IPV6_ANY } from '../../../wire/ipv6-address.ts';
import { type Command, type Context, fieldsOf, harmless, lacking, type Line, type Writing } from '../part.ts';
import { phrase, type Setting, settingsOf } from '../settings.ts';
import { ROUTER_BGP } from './modes.ts';
import {
  isOwnAs,
  keyOf,
  knownKey,
  NEIGHBOR,
  peersInOrder,
  type PeerValues,
  withMembers,
  wordFor,
} from './peers.ts';
import { ASN, processOf, seconds, TIMERS, timersIn } from './process.ts';

const MAX_TTL = 255;
const REMOTE_AS = `<${ASN}|internal|external>$remoteAs`;

function localAsIn(
  values: { asn: number; noPrepend?: true; replaceAs?: true },
  { config }: Context,
): NeighborRow['localAs'] {
  const { asn, noPrepend, replaceAs } = values;
  if (asn === processOf(config).asn) throw new Refused('% Cannot have local-as same as BGP AS number');
  return { asn, ...(noPrepend && { noPrepend }), ...(replaceAs && { replaceAs }) };
}

function settings(): Setting<NeighborRow>[] {
  const setting = settingsOf<NeighborRow>();
  const time = ({ value }: { value: number }): number => value * SECOND;
  return [
    setting.field(
      `local-as ![${ASN}$asn [no-prepend [replace-as]]]`,
      'Specify a local-as number',
      'localAs',
      localAsIn,
      ({ asn, noPrepend, replaceAs }) =>
        phrase('local-as', asn, noPrepend && 'no-prepend', replaceAs && 'replace-as'),
    ),
    setting.field(
      'description ![LINE...]',
      'Neighbor specific description',
      'description',
      ({ description }: { description?: string[] }) => description?.join(' '),
      (text) => `description ${text}`,
    ),
    {
      ...setting.flag('shutdown', 'Administratively shut down this neighbor', 'shutdown'),
      usage: 'shutdown [message LINE...]',
    },
    setting.plain('password ![LINE$value]', 'Set a password', 'password'),
    setting.flag('solo', 'Solo peer - part of its own update group', 'solo'),
    setting.flag('passive', "Don't send open messages to this neighbor", 'passive'),
    setting.field(
      'ebgp-multihop [(1-255)$ttl]',
      'Allow EBGP neighbors not on directly connected networks',
      'multihop',
      ({ ttl = MAX_TTL }: { ttl?: number }) => ttl,
      (ttl) => phrase('ebgp-multihop', ttl !== MAX_TTL && ttl),
    ),
    {
      ...setting.flag(
        'disable-connected-check',
        'One-hop away EBGP peer using loopback address',
        'disableConnectedCheck',
      ),
      usage: '<disable-connected-check|enforce-multihop>',
    },
    {
      usage: 'update-source ![<A.B.C.D$address|X:X::X:X$address|IFNAME$dev>]',
      help: 'Source of routing updates',
      fields: ({ address, dev }: { address?: Address; dev?: string }) => ({
        updateSource: address,
        updateSourceDev: dev,
      }),
      write({ updateSource: address, updateSourceDev: dev }, device) {
        const source = address === undefined ? dev && device(dev) : formatAddress(address);
        return source && `update-source ${source}`;
      },
    },
    setting.field(
      'advertisement-interval ![(0-600)$value]',
      'Minimum interval between sending BGP routing updates',
      'mrai',
      time,
      (mrai) => `advertisement-interval ${seconds(mrai)}`,
    ),
    {
      usage: `timers ${TIMERS}`,
      help: 'The keepalive interval and the hold time',
      fields: timersIn,
      write: ({ keepalive, hold }) =>
        hold !== undefined && `timers ${seconds(keepalive ?? hold / 3)} ${seconds(hold)}`,
    },
    setting.field(
      'timers connect ![(1-65535)$value]',
      'BGP connect timer',
      'connectRetry',
      time,
      (pause) => `timers connect ${seconds(pause)}`,
    ),
    setting.flag(
      'capability extended-nexthop',
      'Advertise extended next-hop capability to the peer',
      'extendedNextHop',
    ),
    setting.flag(
      'sender-as-path-loop-detection',
      "Send no path that holds the neighbor's AS",
      'senderLoopDetection',
    ),
  ];
}

function groupNamed(name: string, config: Config): NeighborRow | undefined {
  const row = config.row(BGP_NEIGHBORS, name);
  return row?.address === undefined ? row : undefined;
}

/** A neighbour by its address is made here. One by its interface must exist. */
function setNeighbor(values: PeerValues, fields: Partial<NeighborRow>, { kernel, origin }: Context): Edit[] {
  const { peerAddress: address } = values;
  if (address === undefined) return [setRow(BGP_NEIGHBORS, keyOf(values), fields, origin)];
  if (address === UNSPECIFIED || address === IPV6_ANY) throw new Refused('% Malformed address or name');
  if (kernel.owns(address) && !isLinkScoped(address))
    throw new Refused('% Can not configure the local system as neighbor');
  return [setRow(BGP_NEIGHBORS, keyOf(values), fields, origin, { address })];
}

/** A client that moves to another AS is a client no more. */
function endReflection(values: PeerValues, { config, origin }: Context): Edit[] {
  return withMembers(values, config)
    .flatMap((key) => FAMILIES.map((family) => neighborFamilyKey(family, key)))
    .filter((key) => config.row(BGP_NEIGHBOR_FAMILIES, key)?.reflectorClient)
    .map((key) => setRow(BGP_NEIGHBOR_FAMILIES, key, { reflectorClient: undefined }, origin));
}

function setRemoteAs(values: PeerValues & Pick<NeighborRow, 'remoteAs'>, context: Context): Edit[] {
  const { config } = context;
  const row = config.row(BGP_NEIGHBORS, keyOf(values));
  if (values.peerName !== undefined && !row) throw new Refused('% Create the peer-group or interface first');
  if (row?.group !== undefined && groupNamed(row.group, config)?.remoteAs !== undefined) {
    throw new Refused('% Peer-group member cannot override remote-as of peer-group.');
  }
  const edits = setNeighbor(values, { remoteAs: values.remoteAs }, context);
  return !row || isOwnAs(values.remoteAs, config) ? edits : [...edits, ...endReflection(values, context)];
}

/** The fields of a neighbour that joins a group. */
function membership(key: string, group: string, config: Config): Partial<NeighborRow> {
  const current = config.row(BGP_NEIGHBORS, key)?.group;
  const row = groupNamed(group, config);
  if (!row) throw new Refused('% Configure the peer-group first');
  if (current !== undefined && current !== group)
    throw new Refused('% Cannot change the peer-group. Deconfigure first');
  return row.remoteAs === undefined ? { group } : { group, remoteAs: undefined };
}

function joinGroup(values: PeerValues & { group: string }, context: Context): Edit[] {
  const { peerName, group } = values;
  if (peerName !== undefined && !context.config.row(BGP_NEIGHBORS, peerName)?.unnumbered)
    throw new Refused('% Malformed address or name');
  return setNeighbor(values, membership(keyOf(values), group, context.config), context);
}

interface InterfaceValues extends Pick<NeighborRow, 'group' | 'remoteAs'> {
  readonly peerName: string;
  readonly v6only?: true;
}

function setUnnumbered(
  { peerName: dev, v6only, group, remoteAs }: InterfaceValues,
  { config, origin }: Context,
): Edit[] {
  if (config.row(BGP_NEIGHBORS, dev) && groupNamed(dev, config))
    throw new Refused('% Name conflict with peer-group');
  const fields = group === undefined ? remoteAs && { remoteAs } : membership(dev, group, config);
  return [
    setRow(
      BGP_NEIGHBORS,
      dev,
      { address: UNSPECIFIED, dev, unnumbered: v6only ? 'v6only' : true, ...(fields || {}) },
      origin,
    ),
  ];
}

/** A group takes its members with it. */
function remove(values: PeerValues, { config }: Context): Edit[] {
  return withMembers(values, config).flatMap((each) => [
    deleteRow(BGP_NEIGHBORS, each),
    ...FAMILIES.map((family) => deleteRow(BGP_NEIGHBOR_FAMILIES, neighborFamilyKey(family, each))),
  ]);
}

function unsetRemoteAs(values: PeerValues, context: Context): Edit[] {
  if (values.peerName === undefined) return remove(values, context);
  return [setRow(BGP_NEIGHBORS, knownKey(values, context.config), { remoteAs: undefined }, context.origin)];
}

export function sessionCommands(): Command[] {
  const mode = ROUTER_BGP;
  const ofPeer = fieldsOf(mode, BGP_NEIGHBORS, (values: PeerValues, { config }) => ({
    key: knownKey(values, config),
    base: {},
  }));
  return [
    {
      mode,
      usage: `${NEIGHBOR} remote-as ![${REMOTE_AS}]`,
      help: 'Specify a BGP neighbor',
      run: setRemoteAs,
      undo: unsetRemoteAs,
    },
    {
      mode,
      usage: 'neighbor WORD$peerName peer-group',
      help: 'Configure peer-group',
      run({ peerName }: { peerName: string }, { origin }) {
        if (/^[\d.]+$/.test(peerName) || parseIp(peerName) !== undefined)
          throw new Refused('% A peer-group needs a name that is no address');
        return [setRow(BGP_NEIGHBORS, peerName, {}, origin)];
      },
      undo: remove,
    },
    {
      mode,
      usage: `${NEIGHBOR} peer-group WORD$group`,
      help: 'Member of the peer-group',
      run: joinGroup,
      undo: remove,
    },
    {
      mode,
      usage: `neighbor WORD$peerName interface [v6only] [peer-group WORD$group|remote-as ${REMOTE_AS}]`,
      help: 'Enable BGP on interface',
      run: setUnnumbered,
      undo: remove,
    },
    ofPeer(
      'neighbor <A.B.C.D|X:X::X:X>$peerAddress interface IFNAME$dev',
      'The interface of a link-local neighbor',
      ({ dev }: NeighborRow) => ({ dev }),
    ),
    { mode, usage: NEIGHBOR, help: 'Remove a neighbor', undo: remove },
    ...settings().map(({ usage, help, fields }) => ofPeer(`${NEIGHBOR} ${usage}`, help, fields)),
    ...harmless(
      mode,
      `${NEIGHBOR} <graceful-restart-disable|graceful-restart-helper|extended-optional-parameters|tcp-mss>`,
    ),
    ...harmless(
      mode,
      `${NEIGHBOR} capability <dynamic|route-refresh>, ${NEIGHBOR} disable-link-bw-encoding-ieee`,
    ),
    ...lacking(mode, `${NEIGHBOR} <bfd|port|ttl-security|local-role|enforce-first-as|graceful-restart>`),
    ...lacking(mode, `${NEIGHBOR} <dont-capability-negotiate|override-capability|strict-capability-match>`),
    ...lacking(mode, `${NEIGHBOR} <timers delayopen|shutdown rtt>`),
  ];
}

export function sessionLines({ config, device }: Writing): Line[] {
  const known = settings();
  return peersInOrder(config).flatMap(([key, row]) => {
    const { address, unnumbered, remoteAs, group, dev } = row;
    const ties = [
      remoteAs !== undefined && `remote-as ${remoteAs}`,
      group !== undefined && `peer-group ${group}`,
    ];
    const lines = [
      address === undefined && 'peer-group',
      unnumbered && phrase('interface', unnumbered === 'v6only' && unnumbered, ties.pop() || ties.pop()),
      ...ties,
      !unnumbered && dev && `interface ${device(dev)}`,
      ...known.map(({ write }) => write(row, device)),
    ];
    return lines.map((line) => line && `neighbor ${wordFor(key, row, device)} ${line}`);
  });
}
