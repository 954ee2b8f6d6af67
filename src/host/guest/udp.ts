import type { Runtime } from './runtime.ts';
import type { Handle, PacketOptions, Payload } from './system.ts';

export interface Datagram {
  readonly data: Uint8Array;
  /** The sender's address and port. */
  readonly address: string;
  readonly port: number;
  /** Where it came in, and the address that it was sent to. */
  readonly interface: string;
  readonly destination: string;
}

export interface UdpOptions {
  /** By default, any free one. */
  readonly port?: number;
  /** Hears only this interface. */
  readonly interface?: string;
  readonly receive?: (datagram: Datagram) => unknown;
}

export class UdpSocket {
  readonly port: number;
  private readonly handle: Handle;
  private readonly groups = new Map<string, Handle>();

  constructor(
    private readonly runtime: Runtime,
    private readonly options: UdpOptions,
  ) {
    [this.handle, this.port] = runtime.system.udpOpen(options.port ?? 0, options.interface);
    runtime.on(this.handle, (data: Uint8Array, address: string, port: number, iface: string, to: string) =>
      options.receive?.({ data, address, port, interface: iface, destination: to }),
    );
  }

  /** `peer` may be a broadcast address or a multicast group. Nothing tells whether the datagram arrives. */
  send(peer: string, port: number, data: Payload, options?: PacketOptions): void {
    this.runtime.system.udpSend(this.handle, peer, port, data, options);
  }

  /** Receives a multicast group, on the socket's interface or else on all. */
  join(group: string): void {
    if (!this.groups.has(group))
      this.groups.set(group, this.runtime.system.join(group, this.options.interface));
  }

  leave(group: string): void {
    const membership = this.groups.get(group);
    if (membership !== undefined) this.runtime.system.close(membership);
    this.groups.delete(group);
  }

  close(): void {
    for (const group of this.groups.keys()) this.leave(group);
    this.runtime.close(this.handle);
  }
}

export class Udp {
  constructor(private readonly runtime: Runtime) {}

  open(options: UdpOptions = {}): UdpSocket {
    return new UdpSocket(this.runtime, options);
  }
}
