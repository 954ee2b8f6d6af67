// What runs in the sandbox beneath a program: `hoplab/host`, `hoplab/dns`, and the engine's way in.
import './text.ts';
import './globals.ts';
import type * as dns from '../../host/dns.ts';
import { describeThrown } from '../../host/guest/errors.ts';
import { type Program, startGuest } from '../../host/guest/start.ts';
import type { Guest, Handle, System } from '../../host/guest/system.ts';
import { callOutside, received } from './outside.ts';
import { throwUnhandled } from './promise.ts';

export * from '../../host/index.ts';

export const encodeDns: typeof dns.encodeDns = (message) => callOutside('encodeDns', message);
export const decodeDns: typeof dns.decodeDns = (bytes) => callOutside('decodeDns', bytes);

let system: System;
let guest: Guest;

function start(names: string[], settings: string): void {
  const { program } = globalThis as { program?: { default?: Program } };
  if (typeof program?.default !== 'function') {
    throw new TypeError('its file must have `export default function (host, settings) { ... }`');
  }
  const calls = names.map((name) => [name, callOutside.bind(undefined, name)]);
  system = Object.fromEntries(calls) as System;
  guest = startGuest(system, program.default, settings);
}

const ENTRIES = {
  start,
  deliver: (handle: Handle, ...values: unknown[]): void => guest.deliver(handle, values),
  inspect: (method: string, args: string): string => guest.inspect(method, args),
};

export type Entries = typeof ENTRIES;

/** The engine calls these two. */
export function enterSandbox(text: string): unknown {
  const [name, ...args] = received(text);
  return (ENTRIES[name as keyof Entries] as (...args: unknown[]) => unknown)(...args);
}

export function reportUnhandled(): void {
  try {
    throwUnhandled();
  } catch (error) {
    system.fail(...describeThrown(error));
  }
}
