// Node's own modules, as far as a node of a distributed system uses them.
import * as buffer from 'buffer/';
import EventEmitter from 'events/';
import type { Identity } from '../../host/guest/system.ts';
import { hashText } from '../../sim/hash.ts';
import { callOutside } from '../inside/outside.ts';
import { assert, isDeepStrictEqual } from './assert.ts';
import { isAsyncFunction } from './async-functions.ts';
import { console, format, inspect } from './console.ts';
import { crypto } from './crypto.ts';
import { end, processEvents } from './errors.ts';
import { fs } from './files.ts';
import { type BUILT_IN_NAMES, SCRIPT_PATH } from './names.ts';
import { eventsOf, readline, stderr, stdin, stdout } from './streams.ts';
import { nextTick, timerPromises, timers } from './timers.ts';

const LARGEST_PID = 2 ** 22;

const monotonic = (): number => callOutside('monotonic');
const nanoseconds = (): number => Math.round(monotonic() * 1e6);

function hrtime([seconds, nanos] = [0, 0]): number[] {
  const elapsed = nanoseconds() - (seconds * 1e9 + nanos);
  return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}

export function lacking(name: string): never {
  throw new Error(`the sandbox has no \`${name}\`. To run this in Node itself, add --native.`);
}

function getBuiltinModule(name: string): unknown {
  return (MODULES as Record<string, unknown>)[name.replace('node:', '')] ?? lacking(name);
}

export const process: { argv: string[]; pid: number } = Object.assign(processEvents, {
  stdin,
  stdout,
  stderr,
  nextTick,
  getBuiltinModule,
  argv: ['node', SCRIPT_PATH],
  env: {},
  pid: 0,
  platform: 'linux',
  version: 'v20.0.0',
  versions: { node: '20.0.0' },
  hrtime: Object.assign(hrtime, { bigint: () => BigInt(nanoseconds()) }),
  uptime: () => monotonic() / 1000,
  memoryUsage: () => ({ rss: 0, heapTotal: 0, heapUsed: 0, external: 0, arrayBuffers: 0 }),
  cwd: () => '/',
  exit: (status = 0): void => end(`it exited with status ${status}`, ''),
});

export function identify(args: readonly string[]): void {
  process.argv.push(...args);
  process.pid = 2 + ((hashText(callOutside<Identity>('identity').seed) >>> 0) % LARGEST_PID);
}

type WithCallback = (...args: unknown[]) => void;

function promisify(action: WithCallback): unknown {
  if (action === (timers.setTimeout as unknown)) return timerPromises.setTimeout;
  if (action === (timers.setImmediate as unknown)) return timerPromises.setImmediate;
  return (...args: unknown[]) =>
    new Promise((resolve, reject) => {
      action(...args, (error: Error | null, value: unknown) => (error ? reject(error) : resolve(value)));
    });
}

function onPaths(name: string): [string, unknown] {
  return [name, (...parts: string[]) => callOutside('path', name, ...parts)];
}

const MODULES: Record<(typeof BUILT_IN_NAMES)[number], unknown> = {
  assert,
  'assert/strict': assert,
  buffer,
  console,
  crypto,
  events: Object.assign(EventEmitter, {
    on: (emitter: InstanceType<typeof EventEmitter>, name: string) =>
      eventsOf(emitter, name, (values) => values),
  }),
  fs,
  module: { createRequire: () => getBuiltinModule },
  os: { EOL: '\n', hostname: () => callOutside<Identity>('identity').node, tmpdir: () => '/tmp' },
  path: {
    sep: '/',
    ...Object.fromEntries(['join', 'resolve', 'dirname', 'basename', 'extname'].map(onPaths)),
  },
  perf_hooks: { performance: { now: monotonic } },
  process,
  readline,
  'readline/promises': readline,
  timers,
  'timers/promises': timerPromises,
  url: {
    fileURLToPath: (url: unknown) => String(url).replace('file://', ''),
    pathToFileURL: (path: string) => ({ href: `file://${path}`, toString: () => `file://${path}` }),
  },
  util: {
    format,
    inspect,
    isDeepStrictEqual,
    promisify,
    types: { isAsyncFunction },
    TextEncoder,
    TextDecoder,
  },
};
