// Reads and writes touch only this node's copies. The three models differ in what each synchronization moves.
import { type Host, HostError, RpcClient, type Stub } from '../../../host/index.ts';
import {
  type Change,
  type Home,
  isLater,
  PORT,
  type SharedSettings,
  type Turn,
  type Variable,
} from './protocol.ts';

/** How many variables a synchronization moved. */
export interface MemberStatus {
  /** The locks that it holds. */
  readonly holds: string[];
  readonly variables: { name: string; value: string; unsent: boolean }[];
}

export interface Moved {
  readonly sent: number;
  readonly received: number;
}

interface Exchange {
  readonly send: readonly string[] | 'all';
  readonly fetch: readonly string[] | 'all';
  readonly awaits?: string;
}

function refuse(why: string): never {
  throw new HostError('refused', why);
}

export class SharedMemory {
  private readonly copies = new Map<string, Variable>();
  /** Written here, and not yet sent. */
  private readonly dirty = new Set<string>();
  private readonly locks = new Map<string, 'waiting' | 'held'>();
  private unacknowledged: Change[] = [];
  /** Every change up to this version of the home's has been fetched. */
  private fetchedUpTo = 0;
  private requests = 0;
  private readonly home: Stub<Home>;

  constructor(
    private readonly host: Host,
    private readonly settings: SharedSettings,
  ) {
    const options = { port: PORT, semantics: 'at-least-once', deadline: Infinity, retry: 2000 } as const;
    this.home = new RpcClient<Home>(host, options).to(settings.home);
    // Gives up the locks of an earlier life.
    if (host.life > 0) void this.exchange({ send: [], fetch: [] });
  }

  read(name: string): string | null {
    return this.copies.get(name)?.value ?? null;
  }

  write(name: string, value: string): void {
    const guards = ([lock, state]: [string, string]): boolean =>
      state === 'held' && this.guardedBy(lock).includes(name);
    if (this.settings.model === 'entry' && ![...this.locks].some(guards))
      refuse(`under entry consistency, writing ${name} needs a lock that guards it`);
    this.copies.set(name, { value, version: this.copies.get(name)?.version ?? 0 });
    this.dirty.add(name);
  }

  sync(): Promise<Moved> {
    const { model } = this.settings;
    if (model !== 'weak') refuse(`${model} consistency has no sync: acquire and release a lock`);
    return this.inTime({ send: 'all', fetch: 'all' });
  }

  async acquire(lock: string): Promise<Moved> {
    const { model } = this.settings;
    const guarded = this.guardedBy(lock);
    if (this.locks.has(lock)) refuse(`${this.host.name} has already asked for ${lock}`);
    this.locks.set(lock, 'waiting');
    try {
      const send = model === 'weak' ? 'all' : [];
      const moved = await this.inTime({ send, fetch: model === 'entry' ? guarded : 'all', awaits: lock });
      this.locks.set(lock, 'held');
      return moved;
    } catch (error) {
      this.locks.delete(lock);
      void this.exchange({ send: [], fetch: [] });
      throw error;
    }
  }

  release(lock: string): Promise<Moved> {
    const { model } = this.settings;
    const guarded = this.guardedBy(lock);
    if (this.locks.get(lock) !== 'held') refuse(`${this.host.name} does not hold ${lock}`);
    this.locks.delete(lock);
    return this.inTime({ send: model === 'entry' ? guarded : 'all', fetch: model === 'weak' ? 'all' : [] });
  }

  status(): MemberStatus {
    return {
      holds: [...this.locks.keys()].filter((lock) => this.locks.get(lock) === 'held'),
      variables: [...this.copies].map(([name, { value }]) => ({ name, value, unsent: this.dirty.has(name) })),
    };
  }

  private guardedBy(lock: string): readonly string[] {
    return this.settings.locks.get(lock) ?? refuse(`there is no lock \`${lock}\` under \`locks\``);
  }

  private inTime(exchange: Exchange): Promise<Moved> {
    return this.host.timeout(this.settings.timeout, this.exchange(exchange));
  }

  /** Goes on until the home answers, even if the caller has stopped waiting. */
  private async exchange({ send, fetch, awaits }: Exchange): Promise<Moved> {
    const turn: Turn = [this.host.life, ++this.requests];
    const sent = [...this.dirty].filter((name) => send === 'all' || send.includes(name));
    for (const name of sent) {
      this.dirty.delete(name);
      this.unacknowledged.push({ name, value: this.read(name)!, turn });
    }
    const fetched = await this.home.synchronize({
      member: this.host.name,
      turn,
      wants: [...this.locks.keys()],
      changes: this.unacknowledged,
      awaits,
      fetch: fetch === 'all' ? this.fetchedUpTo : fetch,
    });

    this.unacknowledged = this.unacknowledged.filter((change) => isLater(change.turn, turn));
    const ours = new Set([...this.dirty, ...this.unacknowledged.map(({ name }) => name)]);
    for (const [name, variable] of fetched) {
      if (fetch === 'all') this.fetchedUpTo = Math.max(this.fetchedUpTo, variable.version);
      const isNews = variable.version > (this.copies.get(name)?.version ?? 0);
      if (isNews && !ours.has(name)) this.copies.set(name, variable);
    }
    return { sent: sent.length, received: fetched.length };
  }
}
