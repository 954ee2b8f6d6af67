import { formatAddress } from '../address.ts';
import { read16 } from '../bytes.ts';
import * as ip from '../ipv4.ts';
import {
  addressField,
  type Carrier,
  type Dissection,
  type Field,
  field,
  hexField,
  namedField,
  refused,
} from './layer.ts';

const PROTOCOLS: Readonly<Record<number, string>> = {
  [ip.PROTOCOL_ICMP]: 'ICMP',
  [ip.PROTOCOL_IGMP]: 'IGMP',
  [ip.PROTOCOL_TCP]: 'TCP',
  [ip.PROTOCOL_UDP]: 'UDP',
  [ip.PROTOCOL_OSPF]: 'OSPF',
  [ip.PROTOCOL_PIM]: 'PIM',
};

function fieldsOf(bytes: Uint8Array): Field[] {
  const offset = ip.ipFragmentOffset(bytes, 0);
  const options = bytes.subarray(ip.IPV4_HEADER, ip.ipHeaderLength(bytes, 0));
  const alerts = options[0] === ip.ROUTER_ALERT[0] && options.length >= ip.ROUTER_ALERT.length;
  return [
    field('ip.version', 'Version', 4),
    field('ip.hdr_len', 'Header length', ip.ipHeaderLength(bytes, 0)),
    hexField('ip.dsfield', 'Type of service', bytes[ip.IPV4_FIELD.typeOfService], 2),
    field('ip.len', 'Total length', ip.ipTotalLength(bytes, 0)),
    hexField('ip.id', 'Identification', ip.ipIdentification(bytes, 0), 4),
    field('ip.flags.df', "Don't fragment", ip.ipDontFragment(bytes, 0)),
    field('ip.flags.mf', 'More fragments', ip.ipMoreFragments(bytes, 0)),
    field('ip.frag_offset', 'Fragment offset', offset / 8, `${offset} bytes`),
    field('ip.ttl', 'Time to live', ip.ipTtl(bytes, 0)),
    namedField('ip.proto', 'Protocol', ip.ipProtocol(bytes, 0), PROTOCOLS),
    hexField('ip.checksum', 'Header checksum', read16(bytes, ip.IPV4_FIELD.checksum), 4),
    addressField('ip.src', 'Source', ip.ipSource(bytes, 0)),
    addressField('ip.dst', 'Destination', ip.ipDestination(bytes, 0)),
    ...(alerts ? [field('ip.opt.ra', 'Router Alert', read16(options, 2))] : []),
  ];
}

function describePayload(bytes: Uint8Array): string {
  const number = ip.ipProtocol(bytes, 0);
  const protocol = PROTOCOLS[number] ?? `protocol ${number}`;
  if (!ip.ipIsFragment(bytes, 0)) return protocol;
  const first = ip.ipFragmentOffset(bytes, 0);
  const last = first + ip.ipTotalLength(bytes, 0) - ip.ipHeaderLength(bytes, 0) - 1;
  const which = ip.ipMoreFragments(bytes, 0) ? 'fragment' : 'last fragment';
  return `${which} of ${protocol} packet ${ip.ipIdentification(bytes, 0)}, bytes ${first}-${last}`;
}

export function dissectIpv4(bytes: Uint8Array, { quoted }: Carrier): Dissection {
  const fault = ip.ipv4Fault(bytes, 0);
  const length = ip.ipHeaderLength(bytes, 0);
  if (fault === 'bad-version' || fault === 'bad-length') return refused('IPv4', fault);
  if (bytes.length < Math.max(length, ip.IPV4_HEADER)) return refused('IPv4', 'truncated');
  const source = ip.ipSource(bytes, 0);
  const destination = ip.ipDestination(bytes, 0);
  const partial = fault === 'truncated' || ip.ipIsFragment(bytes, 0);
  return {
    protocol: 'IPv4',
    summary: `${formatAddress(source)} > ${formatAddress(destination)}, ttl ${ip.ipTtl(bytes, 0)}, ${describePayload(bytes)}`,
    fields: fieldsOf(bytes),
    // An ICMP error need not quote the whole packet.
    fault: quoted && fault === 'truncated' ? undefined : fault?.replace('-', ' '),
    length,
    inner: {
      bytes: ip.ipPayload(bytes, 0),
      carrier: { source, destination, partial, quoted },
      keys: ip.ipFragmentOffset(bytes, 0) === 0 ? [`ip ${ip.ipProtocol(bytes, 0)}`] : [],
    },
  };
}
