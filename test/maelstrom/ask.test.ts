import { test } from 'vitest';
import { runOk } from '../support/lab.ts';
import { labOf, RIGHT } from './support.ts';

test('ask gives the reply to one request, or says why there is none', async () => {
  await runOk(labOf(`${RIGHT}/echo.js`, { nodes: 2 }), [
    { line: 'ask maelstrom n1 echo echo=a=b', expect: { type: 'echo_ok', echo: 'a=b' } },
    { line: 'ask maelstrom n0 echo echo=[1,2]', expect: { echo: { length: 2 } } },
    { line: 'ask maelstrom n0 dance', expect: { type: 'error', code: 10 } },
    { line: 'ask maelstrom n0 echo hello', expect: { error: 'Write KEY=VALUE' } },
    { line: 'ask maelstrom n7 echo', expect: { error: 'no node `n7`' } },
    'node n1 crash',
    { line: 'ask maelstrom n1 echo', expect: { error: 'n1 did not answer `echo` in 5s' } },
    'node desk crash',
    { line: 'ask maelstrom n0 echo', expect: { error: 'desk, is down' } },
  ]);
});
