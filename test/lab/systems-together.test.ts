import { test } from 'vitest';
import { labOf, runOk } from '../support/lab.ts';

test('the systems can share hosts, since their default ports differ', async () => {
  const members = ['a', 'b', 'c'];
  const plain = [
    'mutex',
    'election',
    'clocks',
    'logical',
    'paxos',
    'multi-paxos',
    'zookeeper',
    'recipes',
    'transactions',
    'quorum',
    'causal',
  ];
  const lab = labOf({
    hosts: [...members, 'd'],
    lans: { lan: [...members, 'd'] },
    systems: {
      ...Object.fromEntries(plain.map((name) => [name, { members }])),
      group: { members, open: true },
      primaryBackup: { members, arbiter: 'd' },
      shared: { members, model: 'weak' },
      cache: { server: 'a' },
      rpc: { server: 'a', members: ['b'] },
      doris: { config: 'a', pairs: [['b', 'c']] },
      files: { groups: { home: 'a' } },
      mysql: { galera: members },
      search: { start: 'http://d/', spider: 'a', shards: ['b'], frontends: 'c' },
    },
  });
  await runOk(lab, ['wait 2s']);
});
