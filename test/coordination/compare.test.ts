import { expect, test } from 'vitest';
import { app } from '../../src/feature/app.ts';
import { nodeCommand } from '../../src/feature/command.ts';
import { compareCommand, eachAlgorithm, passedOn } from '../../src/feature/compare.ts';
import { oneOf, section } from '../../src/feature/fields.ts';
import { setting } from '../../src/feature/setting.ts';
import { type Host, Messenger } from '../../src/host/index.ts';
import { labOf } from '../support/lab.ts';
import { names, sites } from './sites.ts';

const key = setting('system', 'greeter', '', () => section({ algorithm: oneOf(['once', 'twice']) }));
const greeter = app({
  name: 'greeter',
  deploy: (_, plan) => ({ settings: key.of(plan)! }),
  program(host: Host, { algorithm }: { algorithm: string }) {
    let heard = 0;
    const messenger = new Messenger(host, { port: 9, transport: 'udp', receive: () => heard++ });
    return {
      heard: () => heard,
      async greet(peer: string) {
        messenger.sendAll(algorithm === 'once' ? [peer] : [peer, peer], { type: 'hello' });
        await host.sleep(100);
      },
    };
  },
});
const feature = {
  name: 'greeter',
  settings: [key],
  protocols: [greeter],
  commands: [
    nodeCommand({
      usage: 'greet [--to NODE]',
      summary: '',
      run: ({ node, args }) => greeter.on(node)!.call('greet', args.text('--to')),
    }),
    nodeCommand({ usage: 'show heard', summary: '', run: ({ node }) => greeter.on(node)!.inspect('heard') }),
    compareCommand({
      system: 'greeter',
      options: '[ALGORITHM...] [--to NODE]',
      summary: '',
      trials: (context) => eachAlgorithm(context, 'greeter', ['once', 'twice']),
      workload: (context) => ({ steps: [`a: greet ${passedOn(context, '--to')}`, 'b: show heard'] }),
      columns: ([, heard]) => ({ heard }),
    }),
  ],
};
const start = () =>
  labOf(
    { hosts: { a: {}, b: {} }, links: [['a', 'b']], systems: { greeter: { algorithm: 'once' } } },
    { features: [feature] },
  );

test('each algorithm runs in a lab of its own, while this one stands still', async () => {
  const lab = start();
  expect(await lab.result('compare greeter --to b')).toMatchObject([
    { algorithm: 'once', messages: 1, heard: 1 },
    { algorithm: 'twice', messages: 2, heard: 2 },
  ]);
  expect(lab.world.sim.now).toBe(0);
  expect(await lab.result('show messages')).toMatchObject({ messages: 0 });
});

test('--during injects a fault into each trial', async () => {
  const rows = await start().result('compare greeter twice --to b --during "partition a b"');
  expect(rows).toMatchObject([{ algorithm: 'twice', messages: 2, heard: 0 }]);
});

test('a wrong algorithm or step is named', async () => {
  const lab = start();
  await expect(lab.result('compare greeter twic --to b')).rejects.toThrow('did you mean `twice`');
  await expect(lab.result('compare greeter --to b --during "node c crash"')).rejects.toThrow('no node `c`');
});

test('messages are counted by type and by node, until cleared', async () => {
  const lab = start();
  await lab.run('a: greet --to b');
  expect(await lab.result('show messages greeter')).toMatchObject({
    types: [{ type: 'hello', messages: 1 }],
    nodes: [
      { node: 'a', sent: 1, received: 0 },
      { node: 'b', sent: 0, received: 1 },
    ],
  });
  await lab.run('clear messages');
  expect(await lab.result('show messages')).toMatchObject({ messages: 0, bytes: 0 });
});

test('a misspelt family is named, without the usage of every other', async () => {
  const lab = sites(names(2), { mutex: { members: names(2) } });
  await expect(lab.result('compare mutx')).rejects.toThrow(/did you mean `compare mutex`\?$/);
});
