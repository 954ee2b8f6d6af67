import { test } from 'vitest';
import { runOk } from '../support/lab.ts';
import { get, put, storeLab } from './network.ts';

test.for([
  ['primaryBackup', { arbiter: 'judge' }],
  ['quorum', {}],
  ['causal', {}],
  ['cache', {}],
] as const)('%s: the first read after every server has restarted is answered', async ([system, settings]) => {
  await runOk(storeLab(system, settings), [
    'wait 1s',
    put('bob', 'x 1'),
    'wait 10s',
    ...['s1', 's2', 's3'].flatMap((node) => [`node ${node} crash`, `node ${node} restart`]),
    'wait 10s',
    get('bob', 'x', '1'),
  ]);
});
