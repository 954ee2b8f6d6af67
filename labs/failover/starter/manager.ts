import { type Host, ignoreHostError, ZooKeeper } from 'hoplab/host';
import { connect, type Settings } from './mysql.ts';

export default function (host: Host, { zookeeper, sets: [set] }: Settings) {
  const rpc = connect(host);
  const path = `/mysql/sets/${set.name}`;
  let zk = new ZooKeeper(host, zookeeper);

  /** A call that fails ends the round, and the next one starts over. */
  async function review() {
    const { data, stat } = await zk.getData(path);
    const [epoch, primary] = data.split(' ');
    const live = await zk.getChildren('/mysql/live');
    if (live.includes(primary)) return;

    const status = await rpc.to(live[0]).status();
    host.log(`${primary}, of epoch ${epoch} and version ${stat.version}, is gone`, status);
    // TODO: fail over.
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
