// What runs in the sandbox beneath a program: `hoplab/host`, `hoplab/dns`, and the engine's way in.
import './text.ts';
import './globals.ts';
import type * as dns from '../../host/dns.ts';
import { describeThrown } from '../../host/guest/errors.ts';
import { type Program, startGuest } from '../../host/guest/start.ts';
import type { Guest, Handle, System } from '../../host/guest/system.ts';
import { callOutside, HELPERS } from './outside.ts';
import { runJobs } from './promise.ts';

export * from '../../host/index.ts';

export const encodeDns: typeof dns.encodeDns = (message) => callOutside('encodeDns', message);
export const decodeDns: typeof dns.decodeDns = (bytes) => callOutside('decodeDns', bytes);

let system: System;
let guest: Guest;

function reportUnhandled(reason: unknown): void {
  system.fail(...describeThrown(reason));
}

function start(names: string[], settings: string): void {
  const { program } = globalThis as { program?: { default?: Program } };
  if (typeof program?.default !== 'function') {
    throw new TypeError('its file must have `export default function (host, settings) { ... }`');
  }
  const calls = names.map((name) => [name, callOutside.bind(undefined, name)]);
  system = Object.fromEntries(calls) as System;
  guest = startGuest(system, program.default, settings);
  settle();
}

function deliver(handle: Handle, ...values: unknown[]): void {
  guest.deliver(handle, values);
  settle();
}

function inspect(method: string, args: string): string {
  return guest.inspect(method, args);
}

function settle(): void {
  runJobs(reportUnhandled);
}

export const forEngine = { ...HELPERS, start, deliver, inspect, settle };
