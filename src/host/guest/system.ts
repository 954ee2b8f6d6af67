// The system calls: all that passes between a program and its machine. Arguments and results are plain data,
// so the same library runs on them natively and in the sandbox. Times are in milliseconds.

/** Names something that a program has opened or begun. Its events arrive under the same number. */
export type Handle = number;

/** Calls from outside arrive under this handle, as `[id, method, arguments]`. */
export const OUTSIDE: Handle = 0;

/** Text is sent and stored as UTF-8. */
export type Payload = Uint8Array | string;

export interface Identity {
  readonly node: string;
  readonly life: number;
  readonly seed: string;
}

export interface PacketOptions {
  /** Sends it out of this interface, whatever the routes say. */
  readonly interface?: string;
  /** 64 by default, and 1 for multicast. */
  readonly ttl?: number;
}

export interface InterfaceInfo {
  readonly name: string;
  readonly up: boolean;
  readonly mtu: number;
  /** That of IPv4, or else the first of IPv6 that is not link-local. Undefined until it has one. */
  readonly address: string | undefined;
  /** Such as `10.0.1.0/24`. */
  readonly subnet: string | undefined;
  /** Its IPv6 addresses, such as `fe80::1/64`, if it has IPv6. */
  readonly ipv6?: readonly string[];
}

export interface Endpoints {
  readonly localAddress: string;
  readonly localPort: number;
  readonly remoteAddress: string;
  readonly remotePort: number;
}

export type ConnectionEvent =
  | [kind: 'open', ends: Endpoints]
  | [kind: 'data', bytes: Uint8Array]
  | [kind: 'end' | 'drain']
  | [kind: 'closed', code?: string, message?: string];

export interface ProcessCalls {
  identity(): Identity;
  /** The program's function has returned. */
  started(): void;
  fail(message: string, stack: string): void;
  /** Ends a call from outside, with a packed value or with the code and the message of a HostError. */
  answer(id: number, text: string, code?: string): void;
  log(text: string): void;
  emit(name: string, packed: string): void;
  noteMessage(sent: boolean, peer: string, type: string, id: string, packed: string): void;
  /** Cancels a timer, closes a socket or resets a connection. */
  close(handle: Handle): void;
}

export interface TimeCalls {
  now(): number;
  monotonic(): number;
  step(amount: number): void;
  slew(amount: number, rate: number): void;
  /** Each of these has one event, with no values. */
  timer(delay: number): Handle;
  work(duration: number): Handle;
}

export interface PacketCalls {
  /** One event: `[address]`, or `[undefined, message]`. */
  resolve(name: string): Handle;
  /** Events: `[bytes, address, port, interface, destination]`. */
  udpOpen(port: number, iface: string | undefined): [Handle, port: number];
  udpSend(socket: Handle, peer: string, port: number, data: Payload, options?: PacketOptions): void;
  /** Closing the handle leaves the group. */
  join(group: string, iface: string | undefined): Handle;
  /** Events: `[bytes, source, destination, interface]`. */
  rawOpen(protocol: number): Handle;
  rawSend(protocol: number, peer: string, data: Payload, options?: PacketOptions): void;
  interfaces(): InterfaceInfo[];
  /** Events: `[InterfaceInfo]`. */
  watchInterfaces(): Handle;
  setRoute(prefix: string, via: readonly string[], metric: number): void;
  removeRoute(prefix: string): void;
}

/** `packet` and `cause` are the numbers of frames that the program has heard, or 0. */
export interface FrameCalls {
  /** Events: `[bytes, packet]`. */
  portTake(name: string): [Handle, mac: string];
  frameSend(port: Handle, bytes: Uint8Array, packet: number, cause: number): void;
  frameDrop(bytes: Uint8Array, packet: number, reason: string): void;
}

export interface StreamCalls {
  /** Events: `[connection's handle, Endpoints]`. */
  tcpListen(port: number): Handle;
  /** Events: each a ConnectionEvent. */
  tcpConnect(peer: string, port: number): Handle;
  /** False when the sender should wait for `drain`. */
  tcpWrite(connection: Handle, data: Payload): boolean;
  tcpEnd(connection: Handle): void;
  /** Stops or resumes `data` events, which lets the peer's window close. */
  tcpHold(connection: Handle, held: boolean): void;
}

export interface DiskCalls {
  fileSize(name: string): number | undefined;
  fileRead(name: string, offset: number, length: number | undefined): Uint8Array | undefined;
  /** Without an offset, at the end. */
  fileWrite(name: string, data: Payload, offset: number | undefined): void;
  fileTruncate(name: string, length: number): void;
  fileRename(from: string, to: string): void;
  fileRemove(name: string): void;
  fileList(): string[];
  /** One event, with no values. */
  sync(): Handle;
}

export interface System extends ProcessCalls, TimeCalls, PacketCalls, FrameCalls, StreamCalls, DiskCalls {}

/** A running program, as its machine sees it. */
export interface Guest {
  deliver(handle: Handle, values: readonly unknown[]): void;
  /** Arguments and result are packed. */
  inspect(method: string, args: string): string;
}
