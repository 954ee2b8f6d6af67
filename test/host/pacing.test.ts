import { expect, test } from 'vitest';
import { Messenger } from '../../src/host/index.ts';
import { labOf } from '../support/lab.ts';

test('a crowd that all write to each other at once overflows no queue, and each stream keeps its order', async () => {
  const members = Array.from({ length: 24 }, (_, index) => `m${index + 1}`);
  const lab = labOf({
    hosts: Object.fromEntries(members.map((name) => [name, {}])),
    lans: { hall: { members, queue: 40 } },
  });
  const heard = new Map<string, number[]>();
  for (const name of members) {
    lab.spawn(name, (host) => {
      const others = members.filter((member) => member !== name);
      const messenger = new Messenger<number>(host, {
        port: 7000,
        receive: (count, from) =>
          heard.set(`${from} ${name}`, [...(heard.get(`${from} ${name}`) ?? []), count]),
      });
      host.after(1000, () => messenger.sendAll(others, 1));
      host.after(2000, async () => {
        await host.sleep(10 * members.indexOf(name));
        messenger.sendAll(others, 2);
        await host.sleep(0);
        messenger.sendAll(others, 3);
        messenger.send(others.at(-1)!, 4);
      });
    });
  }
  await lab.run('wait 1100ms');
  expect(heard.size).toBe(24 * 23);
  await lab.run('wait 1200ms');
  expect([...new Set([...heard.values()].map(String))].sort()).toEqual(['1,2,3', '1,2,3,4']);
  expect(await lab.result('show drops')).toEqual([]);
});
