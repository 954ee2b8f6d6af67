// `ip link add ... type ipip|sit|gre|gretap|vxlan`, whose words `ip tunnel` shares.
import { type Call, NotEmulated, Refused } from '../../../../feature/utility.ts';
import {
  carriesFrames,
  isBare,
  type Mode,
  MODES,
  overheadOf,
  type TunnelSettings,
  tunnelsOf,
} from '../../../../protocols/tunnels/links.ts';
import { formatAddress, type Ipv4, isMulticast, UNSPECIFIED } from '../../../../wire/address.ts';
import { ETHERNET_MTU } from '../../../../wire/ethernet.ts';
import { MIN_MTU } from '../../../../wire/ipv4.ts';
import { LINUX_VXLAN_PORT, MAX_VNI } from '../../../../wire/vxlan.ts';
import { KernelError } from '../../kernel/errors.ts';
import { requireDevice, USAGE_STATUS, type Words, wrongArgument } from '../words.ts';
import type { LinkType } from './link-type.ts';

// prettier-ignore
const LACKING = [
  'ikey', 'okey', 'seq', 'iseq', 'oseq', 'icsum', 'ocsum', 'encap', 'external', 'fwmark', 'ignore-df', 'proxy', 'rsc',
  'l2miss', 'l3miss', 'gbp', 'gpe', 'srcport', 'ageing', 'maxaddress', 'df', 'flowlabel', 'vnifilter',
];

export type Draft = { -readonly [Key in keyof TunnelSettings]?: TunnelSettings[Key] };

function end(words: Words): Ipv4 {
  if (words.peek()?.includes(':')) throw new NotEmulated('a tunnel over IPv6');
  return words.take('any') ? UNSPECIFIED : words.ipv4();
}

function key(words: Words): number {
  return words.peek()?.includes('.') ? words.ipv4() : words.number('invalid value for "key"');
}

function tos(words: Words): number | 'inherit' {
  const word = words.next();
  if (word === 'inherit') return word;
  if (!/^(0x)?[\da-f]{1,2}$/i.test(word)) throw wrongArgument(word, 'bad TOS value');
  return Number.parseInt(word, 16);
}

/** Takes one option, and gives false if the next word is none. */
export function readTunnelOption(words: Words, draft: Draft, call: Call): boolean {
  const word = words.peek()!;
  const isVxlan = draft.kind === 'vxlan';
  if (words.take('local')) draft.local = end(words);
  else if (words.take('remote') || (isVxlan && words.take('group'))) {
    draft.remote = end(words);
    if (isVxlan && isMulticast(draft.remote) !== (word === 'group'))
      throw wrongArgument(formatAddress(draft.remote), `invalid ${word} address`);
  } else if (words.take('dev')) draft.parent = requireDevice(call, words.next()).name;
  else if (words.take('ttl', 'hoplimit', 'hlim')) {
    const usual = isVxlan ? undefined : 'inherit';
    if (words.take('inherit')) draft.ttl = 'inherit';
    else draft.ttl = (!words.take('auto') && words.number('invalid TTL', 255)) || usual;
  } else if (words.take('tos', 'dsfield', 'tclass')) draft.tos = tos(words);
  else if (LACKING.includes(word)) throw new NotEmulated(`a tunnel's \`${word}\``);
  else return isVxlan ? readVxlanOption(words, draft) : readIpOption(words, draft);
  return true;
}

function readIpOption(words: Words, draft: Draft): boolean {
  const word = words.peek();
  if (words.take('key')) draft.key = key(words);
  else if (words.take('nokey')) draft.key = undefined;
  else if (words.take('csum', 'nocsum')) draft.checksummed = word === 'csum';
  else if (words.take('pmtudisc', 'nopmtudisc')) draft.noPathMtu = word === 'nopmtudisc';
  else return false;
  return true;
}

function readVxlanOption(words: Words, draft: Draft): boolean {
  const word = words.peek();
  if (words.take('id', 'vni')) draft.key = words.number('invalid id', MAX_VNI);
  else if (words.take('dstport')) draft.port = words.number('dst port', 0xffff) || LINUX_VXLAN_PORT;
  else if (words.take('learning', 'nolearning')) draft.noLearning = word === 'nolearning';
  else return words.take('udpcsum', 'noudpcsum', 'noproxy', 'norsc', 'nol2miss', 'nol3miss');
  return true;
}

function checkVxlan(draft: Draft, call: Call): void {
  if (draft.key === undefined) throw new Refused('vxlan: missing virtual network identifier', USAGE_STATUS);
  if (isMulticast(draft.remote ?? UNSPECIFIED) && draft.parent === undefined)
    throw new Refused("vxlan: 'group' requires 'dev' to be specified", USAGE_STATUS);
  if (draft.port === undefined) {
    call.printError(
      "vxlan: destination port not specified\nWill use Linux kernel default (non-standard value)\nUse 'dstport 4789' to get the IANA assigned value\nUse 'dstport 0' to get default and quiet this message\n",
    );
  }
  const port = (draft.port ??= LINUX_VXLAN_PORT);
  if (call.kernel.udp.isBound(port) && !tunnelsOf(call.node.config).some(({ link }) => link.port === port))
    throw new Refused('RTNETLINK answers: Address already in use', 2);
}

/** Throws what Linux would refuse. `before` is the tunnel that is being changed. */
export function finishTunnel(draft: Draft, call: Call, before?: unknown): TunnelSettings {
  const kind = draft.kind!;
  if (kind === 'vxlan') checkVxlan(draft, call);
  else if (isMulticast(draft.remote ?? UNSPECIFIED)) throw new NotEmulated('a GRE tunnel to a group');
  const link = {
    local: UNSPECIFIED,
    remote: UNSPECIFIED,
    ...(kind !== 'vxlan' && { ttl: 'inherit' as const }),
    ...draft,
    kind,
  };
  if (isBare(kind) && (link.key !== undefined || link.checksummed))
    throw new Refused('Keys are not allowed with ipip and sit tunnels', USAGE_STATUS);
  if (link.noPathMtu && link.ttl !== 'inherit')
    throw new Refused('ttl != 0 and nopmtudisc are incompatible', USAGE_STATUS);
  const isTwin = (other: TunnelSettings): boolean =>
    other !== before &&
    other.kind === kind &&
    other.key === link.key &&
    (kind === 'vxlan'
      ? other.port === link.port
      : other.local === link.local && other.remote === link.remote);
  if (tunnelsOf(call.node.config).some((row) => isTwin(row.link)))
    throw new KernelError(
      'EEXIST',
      kind === 'vxlan' ? 'A VXLAN device with the specified VNI already exists' : undefined,
    );
  return link;
}

/** That of the device under it, less its headers. A VXLAN that names no device has Ethernet's. */
export function usualMtu(link: TunnelSettings, { kernel }: Call): number {
  if (link.kind === 'vxlan' && link.parent === undefined) return ETHERNET_MTU;
  const under =
    link.parent === undefined
      ? kernel.routes.active.lookup(link.remote)?.nextHops.at(0)?.iface
      : kernel.interface(link.parent);
  return Math.max(MIN_MTU, (under?.mtu ?? ETHERNET_MTU) - overheadOf(link));
}

export function formatEnd(address: Ipv4): string {
  return address === UNSPECIFIED ? 'any' : formatAddress(address);
}

function details(link: TunnelSettings): Record<string, string | number> {
  const { kind, local, remote, parent, ttl = 'auto', key: id, port } = link;
  const dev = parent === undefined ? undefined : { dev: parent };
  if (kind !== 'vxlan') {
    const keys = id === undefined ? undefined : { ikey: formatAddress(id), okey: formatAddress(id) };
    return { remote: formatEnd(remote), local: formatEnd(local), ...dev, ttl, ...keys };
  }
  const far = remote ? { [isMulticast(remote) ? 'group' : 'remote']: formatAddress(remote) } : undefined;
  return {
    id: id!,
    ...far,
    ...(local ? { local: formatAddress(local) } : undefined),
    ...dev,
    dstport: port!,
    ttl,
  };
}

function tunnelType(kind: Mode): LinkType {
  return {
    name: kind,
    read(words, { call, parent, before }) {
      const draft: Draft = { parent, ...before, kind };
      while (!words.done) {
        if (!readTunnelOption(words, draft, call))
          throw new Refused(`${kind}: unknown command "${words.next()}"?`, USAGE_STATUS);
      }
      const link = finishTunnel(draft, call, before);
      return { link, mtu: usualMtu(link, call), ...(!carriesFrames(kind) && { mac: 0 }) };
    },
    details: (link) => details(link as TunnelSettings),
  };
}

export const TUNNEL_TYPES: readonly LinkType[] = MODES.map(tunnelType);
