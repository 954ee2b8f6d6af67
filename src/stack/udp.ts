import type { Frame } from '../net/frame.ts';
import type { Random } from '../sim/random.ts';
import type { Scope } from '../sim/scope.ts';
import type { Address } from '../wire/address.ts';
import { read16 } from '../wire/bytes.ts';
import { ETHERNET_HEADER } from '../wire/ethernet.ts';
import { PROTOCOL_UDP } from '../wire/ipv4.ts';
import { decodeUdp, UDP_FIELD, UDP_HEADER, writeUdp } from '../wire/udp.ts';
import { MALFORMED, PORT_CLOSED } from './events.ts';
import type { IcmpError } from './icmp.ts';
import type { Device } from './devices/device.ts';
import type { IpPacket } from './ip-receiver.ts';
import type { SendFailure, SendOptions } from './network-layer.ts';
import type { Kernel } from './kernel.ts';
import { ephemeralPort, SocketError } from './ports.ts';

/** Its payload is a view of the frame: copy what you keep. */
export interface ReceivedDatagram {
  readonly frame: Frame;
  readonly iface: Device;
  readonly source: Address;
  readonly sourcePort: number;
  readonly destination: Address;
  readonly payload: Uint8Array;
}

interface UdpBinding {
  /** By default, a random free one. */
  readonly port?: number;
  /** Hears only this interface. Sockets on different interfaces may share a port. */
  readonly iface?: Device;
  readonly receive?: (datagram: ReceivedDatagram) => void;
  /** An ICMP error about a datagram that it sent. */
  readonly error?: (error: IcmpError, destinationPort: number) => void;
}

export class UdpSocket {
  constructor(
    private readonly kernel: Kernel,
    readonly scope: Scope,
    readonly port: number,
    readonly binding: UdpBinding,
  ) {}

  send(
    destination: Address,
    port: number,
    payload: Uint8Array,
    options?: SendOptions,
  ): SendFailure | undefined {
    const output = this.kernel.layerFor(destination);
    const source = output.sourceFor(destination, options);
    const frame = output.newPacket(UDP_HEADER + payload.length);
    const datagram = { sourcePort: this.port, destinationPort: port, payload };
    writeUdp(frame.bytes, ETHERNET_HEADER + output.headerLength, source, destination, datagram);
    return output.sendPacket(frame, source, destination, PROTOCOL_UDP, options);
  }

  close(): void {
    this.scope.close();
  }
}

/** A node's UDP sockets (RFC 768, RFC 1122 §4.1). */
export class Udp {
  private readonly byPort = new Map<number, readonly UdpSocket[]>();
  private random: Random | undefined;

  constructor(private readonly kernel: Kernel) {
    kernel.listen(kernel.scope, PROTOCOL_UDP, (packet) => this.receive(packet));
    kernel.icmp.errors.on(kernel.scope, (error) => this.receiveError(error));
  }

  /** Opens a socket, which closes with its owner at the latest. Throws a SocketError if the port is taken. */
  bind(owner: Scope, binding: UdpBinding): UdpSocket {
    const port = binding.port || this.freePort();
    const others = this.byPort.get(port) ?? [];
    if (others.some(({ binding: { iface } }) => !iface || !binding.iface || iface === binding.iface)) {
      throw new SocketError(`UDP port ${port} is already in use`);
    }
    const socket = new UdpSocket(this.kernel, owner.child(), port, binding);
    this.byPort.set(port, [...others, socket]);
    socket.scope.onClose(() => {
      const remaining = this.byPort.get(port)!.filter((other) => other !== socket);
      if (remaining.length > 0) this.byPort.set(port, remaining);
      else this.byPort.delete(port);
    });
    return socket;
  }

  isBound(port: number): boolean {
    return this.byPort.has(port);
  }

  sockets(): UdpSocket[] {
    return [...this.byPort.values()].flat();
  }

  private freePort(): number {
    return ephemeralPort((this.random ??= this.kernel.random('udp')), (port) => !this.byPort.has(port));
  }

  private receive({ frame, iface, source, destination, payload }: IpPacket<Address>): void {
    const { kernel } = this;
    const result = decodeUdp(payload, source, destination);
    if (!result.ok) return kernel.drop(frame, MALFORMED, { format: 'UDP', fault: result.reason });
    const { sourcePort, destinationPort: port, payload: data } = result.value;
    const socket = this.byPort.get(port)?.find(({ binding }) => !binding.iface || binding.iface === iface);
    if (socket) {
      socket.binding.receive?.({ frame, iface, source, sourcePort, destination, payload: data });
    } else if (kernel.owns(destination)) {
      kernel.drop(frame, PORT_CLOSED, { protocol: 'UDP', port });
      kernel.layerFor(source).refusePort(frame);
    }
  }

  private receiveError(error: IcmpError): void {
    const { protocol, payload } = error.quoted;
    if (protocol !== PROTOCOL_UDP) return;
    for (const socket of this.byPort.get(read16(payload, UDP_FIELD.sourcePort)) ?? []) {
      socket.binding.error?.(error, read16(payload, UDP_FIELD.destinationPort));
    }
  }
}
