// Random crashes seldom land inside a sync, so these cut the power of every server at the start of one.
import { describe, expect, test } from 'vitest';
import { labOf, runOk } from '../support/lab.ts';
import { seeds } from '../support/seeds.ts';
import { cluster, servers } from './clusters.ts';

describe.each(['multi-paxos', 'zookeeper'])('%s', (system) => {
  test.each(seeds(2, 150))(
    'loses nothing acknowledged when the power fails during a sync, seed %i',
    async (seed) => {
      // The network is far quicker than the disk, so an answer that did not wait for its sync would get out.
      const settings = { snapshotEvery: 3, heartbeat: '100ms', timeout: '300ms' };
      const lab = labOf(cluster(system, 3, settings, { delay: '10us' }), { seed });
      const { world } = lab;
      // Small seeds reach into the workload, and large ones into the election.
      let syncsLeft = 151 - seed;
      for (const name of servers(3)) {
        world.node(name).machine.disk.activity.on(world.scope, (activity) => {
          if (activity !== 'sync' || --syncsLeft !== 0) return;
          const back = servers(3).filter((_, index) => index !== seed % 3);
          void lab.startScript(['after 500us node s* crash', `node ${back.join()} restart`]);
        });
      }
      await runOk(lab, [
        'workload --clients 1 --ops 60 --keys 1000 --reads 0 --think 0',
        'check durable',
        'check consensus',
      ]);
      expect(servers(3).filter((name) => !world.node(name).kernel)).toHaveLength(1);
    },
  );
});
