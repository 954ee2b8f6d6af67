// The check believes what clients saw, and so catches servers that are wrong in ways that no scheme is.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, runOk } from '../support/lab.ts';
import { bankLab } from './network.ts';

/** It writes in place and has no undo. `answer` is what a read gives. */
function labWith(answer: string) {
  const server = `
    import { serveRpc } from 'hoplab/host';
    export default function (host, { port }) {
      let item = { value: 100, version: 0 };
      let commits = 0;
      serveRpc(host, { port }, {
        open() {},
        abort() {},
        close: () => ++commits,
        read: () => (${answer}),
        write(id, key, value) { item = { value, version: commits + 1, writer: id }; },
      });
    }`;
  const file = join(folderWith({ 'server.js': server }), 'network.yaml');
  return bankLab({ members: ['s1'], program: 'server.js' }, { file });
}

test.each([
  ['item', 'abort', 'that ann-1 wrote and then aborted'],
  ['{ ...item, value: 6 }', 'close', 'which is not what ann-1 left there'],
  ['{ value: 5, version: 0 }', 'close', 'which names no writer'],
  ['{ value: 100, version: 0 }', 'close', 'its write of s1/a is gone'],
  ['undefined', 'close', 'must give { value, version, writer }'],
])('a read that gives %s, after %s, is caught', async (answer, ending, words) => {
  const lab = labWith(answer);
  await runOk(lab, ['ann: txn open', 'ann: txn write a 5', `ann: txn ${ending}`]);
  const [{ error }] = await lab.run('check transactions');
  expect(error).toContain(words);
});
