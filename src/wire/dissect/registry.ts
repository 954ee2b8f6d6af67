import { ETHERTYPE_ARP, ETHERTYPE_IPV4 } from '../ethernet.ts';
import { PROTOCOL_ICMP, PROTOCOL_UDP } from '../ipv4.ts';
import { dissectArp } from './arp.ts';
import { dissectIcmp } from './icmp.ts';
import { dissectIpv4 } from './ipv4.ts';
import type { Dissector, DissectorKey } from './layer.ts';
import { dissectUdp } from './udp.ts';

/** By EtherType, IP protocol or port, as in `'udp 53'`. Plain `'tcp'` is tried on any port, last. */
export const DISSECTORS: Readonly<Partial<Record<DissectorKey, Dissector>>> = {
  [`ethertype ${ETHERTYPE_ARP}`]: dissectArp,
  [`ethertype ${ETHERTYPE_IPV4}`]: dissectIpv4,
  [`ip ${PROTOCOL_ICMP}`]: dissectIcmp,
  [`ip ${PROTOCOL_UDP}`]: dissectUdp,
};
