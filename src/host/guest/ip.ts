import type { Runtime } from './runtime.ts';
import type { InterfaceInfo, PacketOptions, Payload } from './system.ts';

export interface RawPacket {
  /** What follows the IP header. */
  readonly data: Uint8Array;
  readonly source: string;
  readonly destination: string;
  readonly interface: string;
}

export interface RawSocket {
  send(peer: string, data: Payload, options?: PacketOptions): void;
  close(): void;
}

/** What a routing daemon, or a transport of one's own, needs. */
export class Ip {
  constructor(private readonly runtime: Runtime) {}

  /** In the topology's order, and then `lo` if the node has a loopback address. */
  interfaces(): InterfaceInfo[] {
    return this.runtime.system.interfaces();
  }

  /** Tells of each interface that gains or loses its carrier or its address. */
  watch(changed: (iface: InterfaceInfo) => unknown): void {
    this.runtime.on(this.runtime.system.watchInterfaces(), changed);
  }

  /** Sends and receives the packets of an IP protocol. 253 and 254 are meant for experiments (RFC 3692). */
  open(protocol: number, receive: (packet: RawPacket) => unknown): RawSocket {
    const { runtime } = this;
    const handle = runtime.system.rawOpen(protocol);
    runtime.on(handle, (data: Uint8Array, source: string, destination: string, iface: string) =>
      receive({ data, source, destination, interface: iface }),
    );
    return {
      send: (peer, data, options) => runtime.system.rawSend(protocol, peer, data, options),
      close: () => runtime.close(handle),
    };
  }

  /** `via` is a neighbour's address, several for equal-cost paths, or none for a blackhole. */
  setRoute(prefix: string, via: string | readonly string[], metric = 0): void {
    this.runtime.system.setRoute(prefix, typeof via === 'string' ? [via] : via, metric);
  }

  removeRoute(prefix: string): void {
    this.runtime.system.removeRoute(prefix);
  }
}
