import { type Host, ZooKeeper } from 'hoplab/host';
import { ignoring, retrying } from './errors.ts';

export default function (host: Host, settings: { servers: string[]; sessionTimeout: number }) {
  const zk = new ZooKeeper(host, settings);
  const known = { config: null as string | null, members: [] as string[], leader: null as string | null };

  async function start(): Promise<void> {
    // TODO: this reads the configuration once, and never hears of a change.
    known.config = (await retrying(() => zk.getData('/config')).catch(ignoring('no-node')))?.data ?? null;
    // TODO: join /members and /election, and watch both.
  }
  void start().catch(ignoring('session-expired'));

  return {
    status: () => ({ role: 'follower', ...known }),

    /** Resolves with a fencing token once this worker holds the lock. */
    async lock(): Promise<number> {
      return 0;
    },

    async unlock(): Promise<void> {},
  };
}
