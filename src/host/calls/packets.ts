import { eventsOf } from '../../sim/trace.ts';
import type { Frame } from '../../net/frame.ts';
import { type Assigned, type Device, subnetOf, zoneOf } from '../../stack/devices/device.ts';
import type { SendOptions } from '../../stack/network-layer.ts';
import type { Kernel } from '../../stack/kernel.ts';
import type { UdpSocket } from '../../stack/udp.ts';
import {
  type Address,
  formatAddress,
  formatCidr,
  formatPrefix,
  isMulticast,
  UNSPECIFIED,
} from '../../wire/address.ts';
import { concatenate } from '../../wire/bytes.ts';
import { MAX_UDP_PAYLOAD } from '../../wire/udp.ts';
import { HostError } from '../guest/errors.ts';
import type { Handle, InterfaceInfo, PacketCalls, PacketOptions, Payload } from '../guest/system.ts';
import type { Mailbox } from '../mailbox.ts';
import { addressOf, bytesOf, claiming, integerIn, interfaceOf, portOf } from './arguments.ts';
import { asJoined, groupOn } from './groups.ts';
import { formatPeer, withAddress, zoneIn } from './names.ts';
import { routeCalls } from './routes.ts';

/** A program that is paused, or cannot keep up, has room for this many packets. */
const MAX_WAITING = 10_000;
const BUFFER_FULL = eventsOf('program')('socket-full', () => "the program's socket buffer is full");

/** Its `address` is IPv4's, or else its first of IPv6 that reaches beyond the link. */
function infoOf(device: Device): InterfaceInfo {
  const { name, up, mtu, ipv6 } = device;
  const own: Assigned<Address> | undefined = device.address === UNSPECIFIED ? ipv6?.globals.at(0) : device;
  return {
    name,
    up,
    mtu,
    address: own && formatAddress(own.address),
    subnet: own && formatPrefix(subnetOf(own)),
    ...(ipv6 && { ipv6: ipv6.addresses.filter(({ usable }) => usable).map(formatCidr) }),
  };
}

/** Gives the program a copy of the payload, if it has room. */
export function handOver(
  mailbox: Mailbox,
  handle: Handle,
  frame: Frame,
  payload: Uint8Array,
  ...details: unknown[]
): void {
  if (mailbox.waiting < MAX_WAITING) mailbox.post(handle, payload.slice(), ...details);
  else mailbox.machine.kernel!.drop(frame, BUFFER_FULL, undefined);
}

export function packetCalls(mailbox: Mailbox, kernel: Kernel, addressed: Set<Address>): PacketCalls {
  const sockets = new Map<Handle, UdpSocket>();

  function send(
    peer: string,
    data: Payload,
    given: PacketOptions | undefined,
    transmit: (address: Address, bytes: Uint8Array, options: SendOptions) => void,
  ): void {
    // A copy, since a look-up in DNS may come between.
    const bytes = concatenate([bytesOf(data)]);
    if (bytes.length > MAX_UDP_PAYLOAD)
      throw new HostError('too-long', `a datagram holds at most ${MAX_UDP_PAYLOAD} bytes`);
    const ttl = given?.ttl === undefined ? undefined : integerIn('a TTL', given.ttl, 1, 255);
    const options = { iface: interfaceOf(kernel, given?.interface) ?? zoneIn(kernel, peer), ttl, loop: true };
    mailbox.machine.sends++;
    withAddress(mailbox, peer, (address) => {
      addressed.add(address);
      transmit(groupOn(kernel, address, options.iface), bytes, options);
    });
  }

  return {
    ...routeCalls(mailbox.scope, kernel),
    resolve(name) {
      const handle = mailbox.open();
      mailbox.forget(handle);
      const found = (address: Address): void => mailbox.post(handle, formatAddress(address));
      withAddress(mailbox, name, found, (code, message) => mailbox.post(handle, undefined, code, message));
      return handle;
    },
    udpOpen(port, name) {
      const binding = { port: portOf(port, 0), iface: interfaceOf(kernel, name) };
      const socket = claiming(() =>
        kernel.udp.bind(mailbox.scope, {
          ...binding,
          receive: ({ frame, payload, source, sourcePort, iface, destination }) =>
            handOver(
              mailbox,
              handle,
              frame,
              payload,
              formatPeer(source, zoneOf(source, iface)),
              sourcePort,
              iface.name,
              formatAddress(asJoined(destination)),
            ),
        }),
      );
      const handle = mailbox.open(socket);
      sockets.set(handle, socket);
      socket.scope.onClose(() => sockets.delete(handle));
      return [handle, socket.port];
    },
    udpSend(handle, peer, port, data, given) {
      portOf(port);
      send(peer, data, given, (address, bytes, options) =>
        sockets.get(handle)?.send(address, port, bytes, options),
      );
    },
    join(written, name) {
      const group = addressOf(written);
      if (!isMulticast(group)) throw new RangeError(`${written} is not a multicast group`);
      const only = interfaceOf(kernel, name);
      const [handle, scope] = mailbox.openScope();
      for (const iface of only ? [only] : kernel.interfaces) iface.join(scope, groupOn(kernel, group, iface));
      return handle;
    },
    rawOpen(protocol) {
      const [handle, scope] = mailbox.openScope();
      claiming(() =>
        kernel.listen(
          scope,
          integerIn('a protocol', protocol, 0, 255),
          ({ frame, payload, source, destination, iface }) =>
            handOver(
              mailbox,
              handle,
              frame,
              payload,
              formatPeer(source, zoneOf(source, iface)),
              formatAddress(asJoined(destination)),
              iface.name,
            ),
        ),
      );
      return handle;
    },
    rawSend(protocol, peer, data, given) {
      integerIn('a protocol', protocol, 0, 255);
      send(peer, data, given, (address, bytes, options) =>
        kernel.layerFor(address).send(address, protocol, bytes, options),
      );
    },
    interfaces: () =>
      [
        ...kernel.interfaces,
        ...(kernel.loopback.address || kernel.loopback.ipv6?.globals.length ? [kernel.loopback] : []),
      ].map(infoOf),
    watchInterfaces() {
      const [handle, scope] = mailbox.openScope();
      kernel.interfaceChanged.on(scope, (iface) => mailbox.post(handle, infoOf(iface)));
      return handle;
    },
  };
}
