// Runs a store's clients, and writes down from outside what each was asked and what it answered.
import { isDeepStrictEqual } from 'node:util';
import type { History, Outcome, Request } from '../../../check/history.ts';
import { Recorder } from '../../../check/recorder.ts';
import { StepError } from '../../../feature/command.ts';
import type { LiveNode, Observer, World } from '../../../feature/world.ts';
import { HostError } from '../../../host/index.ts';
import { native, Process } from '../../../host/process.ts';
import type { Timer } from '../../../sim/scope.ts';
import { formatDuration, SECOND } from '../../../sim/time.ts';
import { type Found, REJECTED } from './interface.ts';
import type { KvStore } from './store.ts';

/** A client that has neither answered nor failed by then is stopped. */
const PATIENCE = 30 * SECOND;

export interface KvRequest extends Request {
  readonly kind: 'read' | 'write' | 'cas';
  readonly replica?: string;
}

interface KvAnswer {
  readonly outcome: Outcome;
  readonly found?: Found;
  /** Absent when the store answered, if only that a `cas` found another value. */
  readonly error?: string;
}

function callOf({ kind, key, value, expected, replica }: KvRequest): [string, ...unknown[]] {
  if (kind === 'read') return replica === undefined ? ['get', key] : ['get', key, replica];
  return kind === 'write' ? ['put', key, value] : ['cas', key, expected, value];
}

/** One run of a client program. It ends with its node. */
export class Session {
  /** Whether a command or a workload has it. */
  taken = false;
  private readonly watchdog: Timer;
  private expired = false;

  constructor(
    readonly name: string,
    readonly process: Process,
    /** The store's settings when it began. */
    readonly settings: unknown,
    private readonly recorder: Recorder,
  ) {
    this.watchdog = process.scope.timer('kv client', () => {
      this.expired = true;
      process.stop();
    });
  }

  get open(): boolean {
    return this.process.state !== 'stopped';
  }

  async perform(request: KvRequest): Promise<KvAnswer> {
    const pending = this.recorder.invoke(this.name, request);
    this.watchdog.restart(PATIENCE);
    try {
      const result = await this.process.call<Found | boolean>(...callOf(request));
      if (request.kind === 'cas' && !result) {
        pending.failed();
        return { outcome: 'failed' };
      }
      const found = request.kind === 'read' ? ((result ?? null) as Found) : undefined;
      pending.ok(found);
      return { outcome: 'ok', found };
    } catch (error) {
      if (!(error instanceof HostError)) throw error;
      const harmless = request.kind === 'read' || error.code === REJECTED || error.code === 'no-method';
      const outcome = harmless ? 'failed' : 'unknown';
      pending[outcome]();
      if (error.code === 'no-method') throw new StepError(`this store cannot do a ${request.kind}`);
      return { outcome, error: this.expired ? `no answer in ${formatDuration(PATIENCE)}` : error.message };
    } finally {
      this.watchdog.stop();
    }
  }
}

/** The clients of one store, and their history. */
export class Sessions {
  readonly recorder: Recorder;
  private readonly byNode = new Map<LiveNode, { opened: number; kept: Session[] }>();
  private opened = 0;
  private values = 0;

  constructor(
    private readonly world: World,
    readonly store: KvStore,
  ) {
    this.recorder = new Recorder(() => world.sim.now);
  }

  /** Without the reads that `check` made. */
  get history(): History {
    return this.recorder.history.filter(({ final }) => !final);
  }

  /** A value that no workload has written before. */
  nextValue(): string {
    return `v${++this.values}`;
  }

  /** The node's oldest session that is free, so that commands typed in turn are one client. Clear `taken` after. */
  take(node: LiveNode): Session {
    const own = this.of(node);
    const settings = this.store.deploy(this.world.plan)?.settings;
    // `set` starts the clients anew, as it does the servers.
    for (const each of own.kept)
      if (!each.taken && !isDeepStrictEqual(each.settings, settings)) each.process.stop();
    own.kept = own.kept.filter((session) => session.open);
    let session = own.kept.find(({ taken }) => !taken);
    if (!session) own.kept.push((session = this.fresh(node)));
    session.taken = true;
    return session;
  }

  /** A session that knows nothing yet. Stop its process after. */
  fresh(node: LiveNode): Session {
    const { store, world } = this;
    const count = ++this.of(node).opened;
    const session = count === 1 ? node.name : `${node.name}#${count}`;
    const shared = store.deploy(world.plan)?.settings as object;
    const settings = { ...shared, session, sessionIndex: this.opened++ };
    const name = `${store.name} client ${count}`;
    const process = new Process(node.machine, world.scope, name, native(store.client), settings);
    return new Session(session, process, shared, this.recorder);
  }

  private of(node: LiveNode): { opened: number; kept: Session[] } {
    if (!this.byNode.has(node)) this.byNode.set(node, { opened: 0, kept: [] });
    return this.byNode.get(node)!;
  }
}

const allSessions: Observer<Map<KvStore, Sessions>> = () => new Map();

export function sessionsOf(world: World, store: KvStore): Sessions {
  const all = world.observed(allSessions);
  if (!all.has(store)) all.set(store, new Sessions(world, store));
  return all.get(store)!;
}
