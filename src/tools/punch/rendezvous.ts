// A rendezvous server for UDP hole punching. Its datagrams are words:
//   client: `join ROOM`     server: `seen ROOM YOU`, and once two have joined, `seen ROOM YOU PEER`
import type { Scope, Timer } from '../../sim/scope.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import type { Kernel } from '../../stack/kernel.ts';
import type { ReceivedDatagram, UdpSocket } from '../../stack/udp.ts';
import { type Address, formatEndpoint } from '../../wire/address.ts';

/** STUN's. */
export const RENDEZVOUS_PORT = 3478;
/** A client that waits asks again much sooner than this. */
const ROOM_LIFETIME: Nanos = 2 * SECOND;

export interface Endpoint {
  readonly address: Address;
  readonly port: number;
}

export function nameOf({ address, port }: Endpoint): string {
  return formatEndpoint(address, port);
}

export function sendWords(socket: UdpSocket, to: Endpoint, ...words: string[]): void {
  socket.send(to.address, to.port, Buffer.from(words.join(' ')));
}

export function readWords({ source, sourcePort, payload }: ReceivedDatagram): {
  from: Endpoint;
  words: string[];
} {
  return { from: { address: source, port: sourcePort }, words: Buffer.from(payload).toString().split(' ') };
}

/** Tells two clients that name the same room where each of them appears to be. */
export function serveRendezvous(kernel: Kernel, scope: Scope): void {
  const rooms = new Map<string, { members: Endpoint[]; expiry: Timer }>();
  const join = (name: string, client: Endpoint): void => {
    const room = rooms.get(name) ?? { members: [], expiry: scope.timer('room', () => rooms.delete(name)) };
    rooms.set(name, room);
    room.expiry.restart(ROOM_LIFETIME);
    if (!room.members.some((member) => nameOf(member) === nameOf(client))) {
      room.members = room.members.length === 1 ? [...room.members, client] : [client];
    }
    for (const member of room.members) {
      const peers = room.members.filter((other) => other !== member);
      sendWords(socket, member, 'seen', name, nameOf(member), ...peers.map(nameOf));
    }
  };
  const socket = kernel.udp.bind(scope, {
    port: RENDEZVOUS_PORT,
    receive(datagram) {
      const { from, words } = readWords(datagram);
      if (words[0] === 'join' && words.length === 2) join(words[1], from);
    },
  });
}
