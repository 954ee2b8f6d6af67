// The globals that programs expect, made repeatable.
import { pack, unpack } from '../../host/guest/data.ts';
import { logLine } from '../../host/guest/host.ts';
import type { Identity } from '../../host/guest/system.ts';
import { Random } from '../../sim/random.ts';
import { dateOn } from './date.ts';
import { callOutside } from './outside.ts';
import { callAsync, Watched } from './promise.ts';
import { codec } from './text.ts';

codec.toBytes = (text): Uint8Array => callOutside('toBytes', text);
codec.toText = (bytes): string => callOutside('toText', bytes);

function log(...parts: unknown[]): void {
  callOutside('log', logLine(parts));
}

function replacedBy(advice: string): () => never {
  return () => {
    throw new TypeError(`a program runs on virtual time and an emulated network: use ${advice}`);
  };
}

let random: Random | undefined;
// oxlint-disable-next-line no-restricted-properties
Math.random = (): number => {
  random ??= new Random(`${callOutside<Identity>('identity').seed}/Math.random`);
  return random.fraction();
};

Object.assign(globalThis, {
  Promise: Watched,
  __async: callAsync,
  Date: dateOn(() => callOutside('now')),
  performance: { now: (): number => callOutside('monotonic') },
  console: { log, info: log, warn: log, error: log, debug: log },
  structuredClone: (value: unknown): unknown => unpack(pack(value)),
  queueMicrotask: (job: () => void): void => void Watched.resolve().then(job),
  setTimeout: replacedBy('host.after or host.sleep'),
  setInterval: replacedBy('host.every'),
  fetch: replacedBy('HttpClient'),
});
