// What runs in the sandbox beneath a script that was written for Node: its globals, and the engine's way in.
import '../inside/text.ts';
import '../inside/globals.ts';
import { Buffer } from 'buffer/';
import { unpack } from '../../host/guest/data.ts';
import type { StdioSettings } from '../../host/stdio.ts';
import { dateOn } from '../inside/date.ts';
import { callOutside, HELPERS } from '../inside/outside.ts';
import { runJobs } from '../inside/promise.ts';
import { AbortController, AbortSignal } from './abort.ts';
import { console, switchLogOff } from './console.ts';
import { webcrypto } from './crypto.ts';
import { uncaught, unhandled } from './errors.ts';
import { identify, lacking, process } from './modules.ts';
import { takeBatch } from './outbox.ts';
import { stdin } from './streams.ts';
import { fireTimer, nextTick, timers } from './timers.ts';

/** A run begins on 1 January 2024, since scripts take a time of 0 for "long ago". */
const EPOCH = 1_704_067_200_000;

Object.assign(globalThis, timers, {
  global: globalThis,
  Date: dateOn(() => EPOCH + callOutside<number>('now')),
  queueMicrotask: nextTick,
  crypto: webcrypto,
  AbortController,
  AbortSignal,
  Buffer,
  btoa: (text: string) => Buffer.from(text, 'latin1').toString('base64'),
  atob: (text: string) => Buffer.from(text, 'base64').toString('latin1'),
  console,
  process,
});

// A node that uses one of these is told what to do.
for (const name of ['URL', 'URLSearchParams', 'fetch']) {
  Object.assign(globalThis, {
    [name]: function (): never {
      return lacking(name);
    },
  });
}

/** Each entry gives what the script has done in the meantime. */
function settle(): string {
  runJobs(unhandled);
  return takeBatch();
}

function start(settings: string): string {
  const { args, log } = unpack(settings) as StdioSettings;
  identify(args);
  if (!log) switchLogOff();
  (globalThis as unknown as { program(): Promise<void> }).program().catch(uncaught);
  return settle();
}

/** An event is a line of input, or a timer's ID. */
function deliver(event: string | number): string {
  try {
    if (typeof event === 'string') stdin.receive(event);
    else fireTimer(event);
  } catch (error) {
    uncaught(error);
  }
  return settle();
}

export const forEngine = { ...HELPERS, start, deliver, settle };
