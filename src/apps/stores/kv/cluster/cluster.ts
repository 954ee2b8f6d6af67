// The coordinator's core: puts and gets in order, key by key.
import { DurableMap, type Host, HttpError } from '../../../../host/index.ts';
import { KeyQueues } from './key-queues.ts';
import { type Layout, layoutIn } from './layout.ts';
import { Migration } from './migration.ts';
import { Stores } from './stores.ts';

export interface CoordinatorSettings extends Layout {
  /** The most requests that one key may have waiting or under way. */
  readonly queue: number;
  /** Milliseconds that a store is given to answer. */
  readonly timeout: number;
}

/** Each life numbers its writes from a new multiple of this, so a number is never used twice. */
const NUMBERS_IN_A_LIFE = 1e9;

export class Cluster {
  readonly queues = new KeyQueues();
  readonly stores: Stores;
  readonly migration: Migration;
  /** The puts that some store may still lack, by sequence number. */
  readonly journal: DurableMap<[key: string, value: string]>;
  private sequence: number;

  constructor(
    host: Host,
    private readonly settings: CoordinatorSettings,
  ) {
    this.stores = new Stores(host, settings.timeout);
    this.journal = new DurableMap(host, 'coordinator-queue');
    this.sequence = host.life * NUMBERS_IN_A_LIFE;
    this.migration = new Migration(host, layoutIn(settings), this.stores, this.queues, () => ++this.sequence);
    const safe = this.journal.sync();
    for (const [sequence, [key, value]] of this.journal) this.deliver(Number(sequence), key, value, safe);
    void this.migration.resume();
  }

  /** Resolves when the put is queued and on disk. */
  put(key: string, value: string): Promise<void> {
    this.requireRoom(key);
    const sequence = ++this.sequence;
    this.journal.set(String(sequence), [key, value]);
    const safe = this.journal.sync();
    this.deliver(sequence, key, value, safe);
    return safe;
  }

  /** From that store, or else from any that holds the key. */
  get(key: string, store?: string): Promise<string | null> {
    const { migration, stores } = this;
    // No put of this key goes to that store, so there is nothing to wait for.
    if (store !== undefined && !migration.writtenTo(key).includes(store)) return this.getFrom(store, key);
    this.requireRoom(key);
    return this.queues.read(key, () =>
      store === undefined ? stores.get(migration.owners(key), key) : this.getFrom(store, key),
    );
  }

  private async getFrom(store: string, key: string): Promise<string | null> {
    const { migration } = this;
    // What a store still has of a key that is not its own may be out of date.
    if (migration.busy && !migration.owners(key).includes(store)) return null;
    return this.stores.get([store], key);
  }

  private requireRoom(key: string): void {
    const { queue } = this.settings;
    if (this.queues.lengthOf(key) >= queue)
      throw new HttpError(503, `${queue} requests wait for this key already`);
  }

  private deliver(sequence: number, key: string, value: string, safe: Promise<void>): void {
    const { migration, stores } = this;
    void this.queues.write(key, async () => {
      // Were a store told sooner, a crash could leave it with a put that the others never get.
      await safe;
      const wanted = (store: string): boolean => migration.writtenTo(key).includes(store);
      await stores.write(migration.writtenTo(key), key, value, sequence, wanted);
      this.journal.delete(String(sequence));
    });
  }
}
