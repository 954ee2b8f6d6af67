// A program's arguments are checked here, so that a slip is its own error and never the emulator's.
import { SocketError } from '../../stack/ports.ts';
import type { Device } from '../../stack/devices/device.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { type Address, parseIp } from '../../wire/address.ts';
import { HostError } from '../guest/errors.ts';
import type { Payload } from '../guest/system.ts';

export function numberIn(what: string, value: number, min: number, max: number): number {
  if (typeof value !== 'number' || Number.isNaN(value)) {
    throw new TypeError(
      `${what} must be a number, not ${typeof value === 'string' ? 'text' : String(value)}`,
    );
  }
  if (value >= min && value <= max) return value;
  throw new RangeError(`${what} must be from ${min} to ${max}, not ${value}`);
}

export function integerIn(what: string, value: number, min: number, max: number): number {
  if (Number.isInteger(numberIn(what, value, min, max))) return value;
  throw new RangeError(`${what} must be a whole number, not ${value}`);
}

export function portOf(value: number, min = 1): number {
  return integerIn('a port', value, min, 65_535);
}

export function textOf(what: string, value: string): string {
  if (typeof value === 'string') return value;
  throw new TypeError(`${what} must be text, not ${typeof value}`);
}

export function addressOf(text: string): Address {
  const address = parseIp(textOf('an address', text));
  if (address === undefined) throw new RangeError(`\`${text}\` is not an IP address`);
  return address;
}

/** Short text is encoded here. To make a view of it costs more than the encoding, so each length's is kept. */
const scratch = Buffer.alloc(3 * 1024);
const scratchViews: (Uint8Array | undefined)[] = Array.from({ length: scratch.length + 1 });
const MOST_BYTES_IN_A_CHARACTER = 3;

/** A view, which the caller copies before it calls this again, or lets the program run. */
export function bytesOf(data: Payload): Uint8Array {
  if (data instanceof Uint8Array) return data;
  const text = textOf('data that is not a Uint8Array', data);
  if (text.length * MOST_BYTES_IN_A_CHARACTER > scratch.length) return Buffer.from(text);
  const length = scratch.write(text);
  return (scratchViews[length] ??= new Uint8Array(scratch.buffer, scratch.byteOffset, length));
}

export function interfaceOf(kernel: Kernel, name: string | undefined): Device | undefined {
  const iface = name === undefined ? undefined : kernel.interface(name);
  if (name !== undefined && !iface) throw new RangeError(`${kernel.name} has no interface \`${name}\``);
  return iface;
}

/** Opens a socket; a port that is taken is a HostError. */
export function claiming<Socket>(open: () => Socket): Socket {
  try {
    return open();
  } catch (error) {
    throw error instanceof SocketError ? new HostError('in-use', error.message) : error;
  }
}
