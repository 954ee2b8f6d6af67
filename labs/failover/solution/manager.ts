import { covers, type Host, ignoreHostError, ZooKeeper } from 'hoplab/host';
import { connect, type Settings, type Status } from './mysql.ts';

export default function (host: Host, { zookeeper, sets: [set] }: Settings) {
  const rpc = connect(host);
  const path = `/mysql/sets/${set.name}`;
  let zk = new ZooKeeper(host, zookeeper);

  async function answers(servers: string[], ask: (server: string) => Promise<Status>) {
    const all = await Promise.all(servers.map((server) => ask(server).catch(ignoreHostError)));
    return all.filter((status) => status !== undefined);
  }

  async function failOver(live: string[], epoch: number, old: string, version: number) {
    const claimed = await zk.setData(path, `${epoch} ${old}`, version);
    const fenced = await answers(live, (server) => rpc.to(server).fence(epoch));
    // An acknowledged write is on two servers, so only one may go unheard.
    if (fenced.length < set.members.length - 1) return;
    fenced.sort(
      (a, b) => b.progress.epoch - a.progress.epoch || b.progress.transactions - a.progress.transactions,
    );
    let best = fenced[0];
    while (!covers(best.executed, best.received)) {
      await host.sleep(100);
      best = await rpc.to(best.server).status();
    }
    await zk.setData(path, `${epoch} ${best.server}`, claimed.version);
    await rpc.to(best.server).promote(epoch);
  }

  async function rejoin(server: string, primary: Status) {
    const { epoch } = primary;
    const { received } = await rpc.to(server).fence(epoch);
    if (covers(primary.executed, received)) await rpc.to(server).follow(epoch, { source: primary.server });
    else await rpc.to(server).clone(epoch, primary.server);
  }

  /** A call that fails ends the round, and the next one starts over. */
  async function review() {
    const { data, stat } = await zk.getData(path);
    const [written, name] = data.split(' ');
    const epoch = Number(written);
    const live = await zk.getChildren('/mysql/live');
    const statuses = await answers(live, (server) => rpc.to(server).status());
    const primary = statuses.find(({ server }) => server === name);
    if (!primary && live.includes(name)) return;
    if (!primary?.primary || primary.epoch < epoch) return failOver(live, epoch + 1, name, stat.version);

    for (const status of statuses) {
      const following = status.epoch === epoch && status.channels.some(({ io }) => io !== 'stopped');
      if (status !== primary && !following) await rejoin(status.server, primary);
    }
  }

  async function run() {
    // The servers need a moment to join /mysql/live.
    await host.sleep(1000);
    await zk.create('/mysql/sets').catch(ignoreHostError);
    await zk.create(path, `0 ${set.name}`).catch(ignoreHostError);
    for (;;) {
      if (zk.state === 'expired') zk = new ZooKeeper(host, zookeeper);
      await review().catch(ignoreHostError);
      await host.sleep(500);
    }
  }

  void run();
}
