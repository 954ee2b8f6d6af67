// Moves the cluster from one layout to another while it serves. Each phase is on disk before it begins, and
// is simply run again after a crash.
//
//   copying   puts go to the old owners and the new, gets to the old; each key is copied to its new owners
//   cleaning  puts and gets go to the new owners; the others drop their copies
import { DurableMap, type Host, Mutex, pack } from '../../../../host/index.ts';
import type { KeyQueues } from './key-queues.ts';
import { type Layout, type Owners, ownersIn } from './layout.ts';
import type { Stores } from './stores.ts';

interface State {
  readonly phase: 'steady' | 'copying' | 'cleaning';
  /** The one that serves gets. */
  readonly layout: Layout;
  readonly next?: Layout;
  /** What the settings said when they were last acted on. */
  readonly configured: Layout;
}

const KEYS_AT_ONCE = 32;

function onlyDropsReplicas(layout: Layout, next: Layout): boolean {
  const replicated = layout.storage === 'replication' && next.storage === 'replication';
  return replicated && next.datastores.every((store) => layout.datastores.includes(store));
}

export class Migration {
  state!: State;
  owners!: Owners;
  private nextOwners: Owners | undefined;
  private readonly saved: DurableMap<State>;
  private readonly oneAtATime = new Mutex();

  constructor(
    private readonly host: Host,
    private readonly configured: Layout,
    private readonly stores: Stores,
    private readonly queues: KeyQueues,
    private readonly nextSequence: () => number,
  ) {
    this.saved = new DurableMap(host, 'coordinator-layout');
    if (!this.saved.get('state'))
      this.saved.set('state', { phase: 'steady', layout: configured, configured });
    this.adopt(this.saved.get('state')!);
  }

  get busy(): boolean {
    return this.state.phase !== 'steady';
  }

  writtenTo(key: string): readonly string[] {
    const owners = this.owners(key);
    return this.nextOwners ? [...new Set([...owners, ...this.nextOwners(key)])] : owners;
  }

  /** At the start: ends a change that a crash broke off, and follows the settings that `set` has changed. */
  resume(): Promise<void> {
    return this.oneAtATime.run(async () => {
      await this.finish();
      const { configured, state } = this;
      const changed = Object.entries(configured).filter(
        ([name, value]) => pack(value) !== pack(state.configured[name as keyof Layout]),
      );
      if (changed.length > 0) await this.moveTo({ ...state.layout, ...Object.fromEntries(changed) });
    });
  }

  /** Resolves, with how many keys were copied, when all is in its new place and earlier requests have ended. */
  change(edit: (layout: Layout) => Layout | Promise<Layout>): Promise<number> {
    return this.oneAtATime.run(async () => this.moveTo(await edit(this.state.layout)));
  }

  private async moveTo(next: Layout): Promise<number> {
    const { layout } = this.state;
    const { configured } = this;
    if (pack(next) === pack(layout)) {
      await this.enter({ phase: 'steady', layout, configured });
      await this.queues.drained();
      return 0;
    }
    // Replicas that leave need not answer, so one that is dead for good can be removed.
    if (onlyDropsReplicas(layout, next)) await this.enter({ phase: 'cleaning', layout: next, configured });
    else await this.enter({ phase: 'copying', layout, next, configured });
    return this.finish();
  }

  private async finish(): Promise<number> {
    const { next, configured } = this.state;
    let copied = 0;
    if (next) {
      await this.queues.drained();
      copied = await this.copyKeys();
      await this.enter({ phase: 'cleaning', layout: next, configured });
    }
    if (this.busy) {
      await this.queues.drained();
      await this.dropCopies();
      await this.enter({ ...this.state, phase: 'steady' });
    }
    return copied;
  }

  private async copyKeys(): Promise<number> {
    const { owners, stores } = this;
    const { storage, datastores } = this.state.layout;
    let copied = 0;
    await this.eachKey(storage === 'replication' ? datastores.slice(0, 1) : datastores, (store, key) => {
      const lacking = this.writtenTo(key).filter((each) => !owners(key).includes(each));
      if (lacking.length === 0 || !owners(key).includes(store)) return undefined;
      copied++;
      return async (sequence) => {
        const value = await stores.getInTheEnd(store, key);
        await stores.write(lacking, key, value, sequence);
      };
    });
    return copied;
  }

  private async dropCopies(): Promise<void> {
    const { storage, datastores } = this.state.layout;
    if (storage === 'replication') return;
    await this.eachKey(datastores, (store, key) =>
      this.owners(key).includes(store)
        ? undefined
        : (sequence) => this.stores.write([store], key, null, sequence),
    );
  }

  /** Runs the tasks that `taskFor` gives, each as a write in its key's queue. */
  private async eachKey(
    stores: readonly string[],
    taskFor: (store: string, key: string) => ((sequence: number) => Promise<unknown>) | undefined,
  ): Promise<void> {
    const work = async (store: string, keys: string[]): Promise<void> => {
      for (let key; (key = keys.pop()) !== undefined;) {
        const task = taskFor(store, key);
        if (!task) continue;
        const sequence = this.nextSequence();
        await this.queues.write(key, () => task(sequence));
      }
    };
    for (const store of stores) {
      for (let from: number | undefined = 0; from !== undefined;) {
        const page = await this.stores.keyPage(store, from);
        await Promise.all(Array.from({ length: KEYS_AT_ONCE }, () => work(store, page.keys)));
        from = page.next;
      }
    }
  }

  private async enter(state: State): Promise<void> {
    this.saved.set('state', state);
    await this.saved.sync();
    this.adopt(state);
    const { storage, datastores } = state.next ?? state.layout;
    this.host.log(`${state.phase}: ${storage} on ${datastores.join(', ')}`);
  }

  private adopt(state: State): void {
    this.state = state;
    this.owners = ownersIn(state.layout);
    this.nextOwners = state.next && ownersIn(state.next);
  }
}
