// Another design: it asks all servers at once, and notes each promotion in a znode of its own before it gives the order.
import { covers, type Host, ignoreHostError, ZooKeeper } from 'hoplab/host';
import { connect, type Settings, type Status } from './mysql.ts';

export default function (host: Host, { zookeeper, sets: [set] }: Settings) {
  const rpc = connect(host);
  const path = `/mysql/sets/${set.name}`;
  let zk = new ZooKeeper(host, zookeeper);

  async function askAll(ask: (server: string) => Promise<Status>): Promise<Status[]> {
    const answers = await Promise.all(set.members.map((server) => ask(server).catch(ignoreHostError)));
    return answers.filter((answer) => answer !== undefined);
  }

  async function review() {
    const { data, stat } = await zk.getData(path);
    const [number, primary] = data.split(' ');
    const epoch = Number(number);
    const live = await zk.getChildren('/mysql/live');
    if (!live.includes(primary)) return failOver(epoch + 1, primary, stat.version, live);
    const all = await askAll((server) => rpc.to(server).status());
    const head = all.find(({ server }) => server === primary);
    if (!head) return;
    if (!head.primary || head.epoch !== epoch) return failOver(epoch + 1, primary, stat.version, live);
    for (const each of all) {
      const [channel] = each.channels;
      if (each === head || (each.epoch === epoch && channel?.source === primary && ['running', 'connecting'].includes(channel.io))) continue;
      if (covers(head.executed, each.received) && channel?.io !== 'failed') await rpc.to(each.server).follow(epoch, { source: primary });
      else await rpc.to(each.server).clone(epoch, primary);
    }
  }

  async function failOver(epoch: number, old: string, version: number, live: string[]) {
    const claim = await zk.setData(path, `${epoch} ${old}`, version);
    const fenced = await askAll((server) => rpc.to(server).fence(epoch));
    const alive = fenced.filter(({ server }) => live.includes(server));
    const pool = alive.length >= 2 ? alive : fenced;
    if (pool.length < 2) return;
    let [best] = pool.sort((a, b) => b.progress.epoch - a.progress.epoch || b.progress.transactions - a.progress.transactions);
    while (!covers(best.executed, best.received)) {
      await host.sleep(100);
      best = await rpc.to(best.server).status();
    }
    await zk.setData(path, `${epoch} ${best.server}`, claim.version);
    await zk.create('/journal').catch(ignoreHostError);
    await zk.setData('/journal', `promote ${best.server}`);
    await rpc.to(best.server).promote(epoch);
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
