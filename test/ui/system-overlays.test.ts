import { expect, test } from 'vitest';
import { labOf, runOk } from '../support/lab.ts';

const members = ['s1', 's2', 's3'];

test('each system marks its roles on the map, also with a host down', async () => {
  const lab = labOf({
    hosts: { s1: {}, s2: {}, s3: {}, web: { services: { http: { pages: { '/': 'hello' } } } } },
    lans: { lan: { members: [...members, 'web'] } },
    systems: {
      'multi-paxos': { members },
      zookeeper: { members },
      transactions: { members },
      mysql: { servers: { s1: {}, s2: { source: 's1' } } },
      files: { groups: { home: 's1' } },
      search: { start: 'web', spider: 's1', shards: [['s1', 's2']], frontends: 's3' },
    },
  });
  await runOk(lab, [
    'wait indexed',
    'web: search hello',
    'web: put x 1 --store multi-paxos',
    'web: zk create /a',
    'web: txn open',
    'web: txn write s2/x 1',
    'web: write /home/note hello',
  ]);
  const marks = () =>
    Object.fromEntries(
      lab.world.features
        .flatMap(({ overlays = [] }) => overlays)
        .filter(
          (overlay) =>
            overlay.applies(lab.world) && (!overlay.argument || overlay.name === 'search postings'),
        )
        .map((overlay) => [
          overlay.name,
          members.map((name) => overlay.marks(lab.world, 's1', 'hello').nodes?.get(name)?.label),
        ]),
    );
  const leaderOf = async (system: string) =>
    (await lab.result<any[]>(`show ${system}`)).find(({ role }) => role === 'leader').node;
  for (const system of ['multi-paxos', 'zookeeper']) {
    const leader = await leaderOf(system);
    expect(marks()[`${system} roles`]).toEqual(
      members.map((name) => (name === leader ? 'leader' : 'follower')),
    );
  }
  expect(marks()).toMatchObject({
    'mysql roles': ['primary', 'replica', undefined],
    transactions: ['server', 'working', 'server'],
    files: ['home: 1 file, directories', 'client', 'client'],
    'search postings': ['1 page', '1 page', undefined],
  });
  await runOk(lab, ['node s1 crash']);
  expect(marks()).toMatchObject({ 'mysql roles': ['down', 'replica', undefined] });
});
