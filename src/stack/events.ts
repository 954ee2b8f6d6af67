import { eventsOf } from '../sim/trace.ts';
import { type Address, formatAddress, formatPrefix, type Prefix } from '../wire/address.ts';
import { formatMac, type Mac } from '../wire/ethernet.ts';

const ip = eventsOf('ip');
const arp = eventsOf('arp');

export const CARRIER_CHANGED = eventsOf('link')<{ dev: string; up: boolean }>(
  'carrier',
  ({ dev, up }) => `interface ${dev} is ${up ? 'up' : 'down'}`,
);
export const ADDRESS_CONFLICT = arp<{ address: Address; mac: Mac; dev: string }>(
  'conflict',
  ({ address, mac, dev }) =>
    `duplicate address: ${formatMac(mac)} on ${dev} also claims ${formatAddress(address)}`,
  'warning',
);
const ARP_LEARNED = arp<{ address: Address; mac: Mac }>(
  'learned',
  ({ address, mac }) => `${formatAddress(address)} is at ${formatMac(mac)}`,
  'detail',
);
export const PATH_MTU_LEARNED = ip<{ destination: Address; mtu: number }>(
  'path-mtu',
  ({ destination, mtu }) => `the path to ${formatAddress(destination)} has an MTU of ${mtu}`,
);

// The reasons for which a kernel drops a packet.

export const MALFORMED = ip<{ format: string; fault: string }>(
  'malformed',
  ({ format, fault }) => `not valid ${format}: ${fault.replaceAll('-', ' ')}`,
);
export const UNKNOWN_ETHERTYPE = ip<number>(
  'unknown-ethertype',
  (type) => `EtherType 0x${type.toString(16).padStart(4, '0')} is not IPv4, IPv6 or ARP`,
);
export const NO_ARP_ANSWER = arp<{ address: Address; dev: string }>(
  'no-arp-answer',
  ({ address, dev }) => `no ARP answer from ${formatAddress(address)} on ${dev}`,
);
const ARP_QUEUE_FULL = arp<Address>(
  'arp-queue-full',
  (address) => `too many packets wait for an ARP answer from ${formatAddress(address)}`,
);
export const NOT_ACCEPTED = ip<Address>(
  'not-accepted',
  (address) => `it answers ARP for ${formatAddress(address)}, but does not accept packets for that address`,
);
export const ARP_EVENTS = {
  learned: ARP_LEARNED,
  noAnswer: NO_ARP_ANSWER,
  queueFull: ARP_QUEUE_FULL,
  timer: 'arp retry',
};
export type NeighborEvents = typeof ARP_EVENTS;
export const IPV6_OFF = ip<string>('ipv6-off', (dev) => `IPv6 is off on ${dev}`);
export const NO_ROUTE = ip<Address>('no-route', (destination) => `no route to ${formatAddress(destination)}`);
export const BLACKHOLE = ip<Prefix>(
  'blackhole',
  (prefix) => `the route ${formatPrefix(prefix)} is a blackhole`,
);
export const REFUSED_BY_ROUTE = ip<{ prefix: Prefix; refusal: string }>(
  'refused-by-route',
  ({ prefix, refusal }) => `the route ${formatPrefix(prefix)} is of type ${refusal}`,
);
export const REVERSE_PATH = ip<{ source: Address; dev: string; back: string | undefined }>(
  'reverse-path',
  ({ source, dev, back }) =>
    `the reverse-path filter (rp_filter) refused it: it came in by ${dev}, and ${back ? `the route to ${formatAddress(source)} leaves by ${back}` : `there is no route to ${formatAddress(source)}`}`,
);
export const ECHO_IGNORED = ip('echo-ignored', () => 'net.ipv4.icmp_echo_ignore_all is set');
export const TTL_EXPIRED = ip('ttl-expired', () => 'its TTL ran out');
export const NOT_A_ROUTER = ip<Address>(
  'not-a-router',
  (destination) => `it is for ${formatAddress(destination)}, and a host does not forward`,
);
export const NOT_FORWARDABLE = ip<Address>(
  'not-forwardable',
  (address) => `a router does not forward a broadcast, or a packet to or from ${formatAddress(address)}`,
);
export const TOO_BIG = ip<{ size: number; mtu: number; dev: string }>(
  'too-big',
  ({ size, mtu, dev }) => `${size} bytes do not fit the MTU of ${mtu} via ${dev}, and may not be fragmented`,
);
export const REASSEMBLY_FAILED = ip<string>('reassembly', (cause) => `it could not be reassembled: ${cause}`);
export const UNKNOWN_PROTOCOL = ip<number>(
  'unknown-protocol',
  (protocol) => `nothing speaks IP protocol ${protocol}`,
);
export const PORT_CLOSED = ip<{ protocol: 'UDP' | 'TCP'; port: number }>(
  'port-closed',
  ({ protocol, port }) => `nothing listens on ${protocol} port ${port}`,
);
