import { type Host, ZooKeeper, ignoring } from '../../../../host/index.ts';
import type { ClientSettings } from '../zookeeper/kv-client.ts';
import { campaign, type Grant, joinGroup, lock, watchData, watchLeader, watchMembers } from './recipes.ts';

export interface WorkerStatus {
  /** `leader` only while it is sure of it. */
  readonly role: 'leader' | 'follower';
  readonly leader: string | null;
  readonly config: string | null;
  readonly members: readonly string[];
}

/** A program that uses each recipe. When its session expires it has lost everything, and starts over. */
export class Worker {
  private zk: ZooKeeper;
  private elected = false;
  private leader: string | null = null;
  private config: string | null = null;
  private members: readonly string[] = [];
  private grant: Grant | undefined;

  constructor(
    private readonly host: Host,
    private readonly settings: ClientSettings,
  ) {
    this.zk = this.open();
  }

  status(): WorkerStatus {
    const { leader, config, members } = this;
    // Out of touch, it cannot know that its session still lives.
    const leading = this.elected && this.zk.state === 'connected';
    return { role: leading ? 'leader' : 'follower', leader, config, members };
  }

  /** Gives the fencing token. */
  async lock(): Promise<number> {
    this.grant = await lock(this.zk, '/lock', this.host.name);
    return this.grant.token;
  }

  async unlock(): Promise<void> {
    const { grant } = this;
    this.grant = undefined;
    await grant?.release();
  }

  private open(): ZooKeeper {
    const { host } = this;
    const zk = new ZooKeeper(host, this.settings);
    void watchData(zk, '/config', (config) => (this.config = config ?? null));
    void watchMembers(zk, '/members', (members) => (this.members = members));
    void watchLeader(zk, '/election', (leader) => (this.leader = leader ?? null));
    void joinGroup(zk, '/members', host.name).catch(ignoring('session-expired'));
    void campaign(zk, '/election', host.name).then(() => {
      host.log('is elected');
      this.elected = true;
    }, ignoring('session-expired'));
    void zk.ended.then(() => {
      host.log(`session ${zk.id} has expired`);
      this.elected = false;
      this.zk = this.open();
    });
    return zk;
  }
}
