// Why a socket failed, as Linux tells a program.
import type { Icmpv6ErrorKind } from '../wire/icmpv6.ts';
import type { SendFailure } from './network-layer.ts';

export const SOCKET_FAULTS = {
  ECONNREFUSED: 'Connection refused',
  ECONNRESET: 'Connection reset by peer',
  ETIMEDOUT: 'Connection timed out',
  ENETUNREACH: 'Network is unreachable',
  EHOSTUNREACH: 'No route to host',
  EADDRNOTAVAIL: 'Cannot assign requested address',
  EAGAIN: 'Resource temporarily unavailable',
} as const;

export type SocketFault = keyof typeof SOCKET_FAULTS;

/** For a packet that could not leave, or that drew an ICMP error. */
export function faultOf(cause: Icmpv6ErrorKind | SendFailure): SocketFault {
  if (cause === 'port unreachable') return 'ECONNREFUSED';
  const isOfNetwork =
    cause === 'no route' || cause === 'network unreachable' || cause === 'network prohibited';
  return isOfNetwork ? 'ENETUNREACH' : 'EHOSTUNREACH';
}
