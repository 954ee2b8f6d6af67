// In-memory stores, sound and broken, and random clients that record a history of them.
import type { History, Request, Value } from '../src/check/history.ts';
import { type Pending, Recorder } from '../src/check/recorder.ts';
import { Random } from '../src/sim/random.ts';

/** Carries out a read, a write or a delete, and returns what the key then holds. */
export type Store = (client: number, request: Request, random: Random) => Value;

export function atomicStore(): Store {
  const data = new Map<string, Value>();
  return (_client, { kind, key, value }) => {
    if (kind !== 'read') data.set(key, value ?? null);
    return data.get(key) ?? null;
  };
}

/** One log of writes, which each client reads at its own, growing, position: sequential but stale. */
export function laggingStore(): Store {
  const versions = new Map<string, { position: number; value: Value }[]>();
  const positions: number[] = [];
  let length = 0;
  return (client, { kind, key, value, final }, random) => {
    if (!versions.has(key)) versions.set(key, []);
    if (kind !== 'read') versions.get(key)!.push({ position: ++length, value: value ?? null });
    positions[client] = kind !== 'read' || final ? length : random.integer(positions[client] ?? 0, length);
    return versions.get(key)!.findLast(({ position }) => position <= positions[client])?.value ?? null;
  };
}

/** Replicas that pass writes on late and in any order. A roaming client uses any of them. */
export function gossipStore(options: { roaming: boolean }): Store {
  const replicas = [0, 1, 2].map(() => ({ store: atomicStore(), inbox: [] as Request[] }));
  return (client, request, random) => {
    const replica = options.roaming ? random.pick(replicas) : replicas[client % replicas.length];
    while (replica.inbox.length > 0 && (request.final || random.chance(0.5))) {
      const [late] = replica.inbox.splice(random.integer(0, replica.inbox.length - 1), 1);
      replica.store(client, late, random);
    }
    for (const other of replicas) if (other !== replica && request.kind !== 'read') other.inbox.push(request);
    return replica.store(client, request, random);
  };
}

export interface Load {
  operations: number;
  clients: number;
  keys: number;
  seed?: number;
  /** Above 1, the first keys are used most. */
  skew?: number;
  /** The share of operations that time out. Half of those take effect. */
  unknown?: number;
  /** Draw written values from this many, so that they repeat. */
  values?: number;
  /** Operations take effect as they are invoked, as strict consistency asks. */
  instant?: boolean;
}

export function record(store: Store, load: Load): History {
  const random = new Random(`load ${load.seed ?? 1}`);
  let now = 0;
  const recorder = new Recorder(() => now);

  function* operate(client: number, request: Request): Generator<void> {
    const pending: Pending = recorder.invoke(`c${client}`, request);
    if (!load.instant) yield;
    const timesOut = random.chance(load.unknown ?? 0);
    const result = timesOut && random.chance(0.5) ? null : store(client, request, random);
    yield;
    if (timesOut) pending.unknown();
    else pending.ok(result);
  }

  function* session(client: number): Generator<void> {
    while (recorder.history.length < load.operations) {
      const key = `k${Math.floor(load.keys * random.fraction() ** (load.skew ?? 1))}`;
      const value = load.values ? random.integer(1, load.values) : recorder.history.length;
      yield* operate(client, random.chance(0.5) ? { kind: 'read', key } : { kind: 'write', key, value });
    }
  }

  const running = Array.from({ length: load.clients }, (_, client) => session(client));
  for (; running.length > 0; now += 1000) {
    const turn = random.integer(0, running.length - 1);
    if (running[turn].next().done) running.splice(turn, 1);
  }
  for (let client = 0; client < Math.min(3, load.clients); client++) {
    for (let key = 0; key < load.keys; key++) {
      const request = { kind: 'read', key: `k${key}`, final: true } as const;
      recorder.invoke(`c${client}`, request).ok(store(client, request, random));
    }
  }
  return recorder.history;
}
