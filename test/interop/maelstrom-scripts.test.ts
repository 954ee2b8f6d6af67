// Nodes as students write them for Node, in the sandbox. Node itself gives the expected values.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { labOf, resultsOf, RIGHT, type Setup, WRONG } from '../maelstrom/support.ts';
import { folderWith, hoplab, jsonLines } from '../support/lab.ts';

const ANSWER = `({ src, dest, body }) =>
  JSON.stringify({ src: dest, dest: src, body: { type: body.type + '_ok', in_reply_to: body.msg_id, echo: body.echo } })`;
const LIBRARY = `import { node, on, request, send } from ${JSON.stringify(resolve(RIGHT, 'node.js'))};`;

function run(
  files: Record<string, string>,
  workload = 'echo --time-limit 1',
  setup: Setup & { before?: string[] } = { nodes: 1 },
) {
  return resultsOf(join(folderWith(files), Object.keys(files)[0]), workload, setup);
}

test.each<[string, Record<string, string>]>([
  [
    'sloppy CommonJS that asks whether it is the main module',
    {
      'a.js': `#!/usr/bin/env node\r\nanswer = require('./lib');\r\nif (require.main === module)
        require('readline').createInterface({ input: process.stdin }).on('line', (line) => console.log(answer(JSON.parse(line))));`,
      'lib.js': `if (require.main === module) throw 1; module.exports = ${ANSWER}`,
    },
  ],
  [
    'an ES module with await at the top, and a package',
    {
      'a.mjs': `import * as readline from 'node:readline/promises'; import { stdin, stdout } from 'node:process';
        import { setTimeout as sleep } from 'timers/promises'; import answer from 'answer'; export const unused = 1;
        const lines = readline.createInterface({ input: stdin }); await sleep(50);
        for await (const line of lines) stdout.write(answer(JSON.parse(line)) + '\\n');`,
      'node_modules/answer/index.js': `module.exports = ${ANSWER}`,
    },
  ],
  [
    'TypeScript that reads chunks, and writes in parts',
    {
      'a.ts': `\uFEFFimport type { Socket } from 'net'; import { writeSync } from 'fs'; import { EventEmitter } from 'events';
        enum Fd { Out = 1 }
        class Node extends EventEmitter { constructor(private readonly fd: Fd) { super(); this.on('line', this.answer); }
          answer(line: string): void { writeSync(this.fd, (${ANSWER})(JSON.parse(line))); writeSync(this.fd, '\\n'); } }
        const node = new Node(Fd.Out);
        process.stdin.on('data', (chunk: Buffer) => chunk.toString().trim().split('\\n').forEach((line) => node.emit('line', line)));
        export default node;`,
    },
  ],
  [
    "a loop over `on`, with a console for its log, and Node's lesser globals",
    {
      'a.mjs': `import { on } from 'events'; import { createInterface } from 'readline';
        const log = new console.Console({ stdout: process.stderr }); console.time('all');
        for await (const [line] of on(createInterface(process.stdin), 'line')) {
          log.log(process.memoryUsage().rss); console.log((${ANSWER})(JSON.parse(atob(btoa(line))))); }`,
    },
  ],
  [
    'a loop over standard input',
    {
      'a.cjs': `(async () => { for await (const chunk of process.stdin) console.log((${ANSWER})(JSON.parse(chunk))); })()`,
    },
  ],
])('%s', async (_, files) => {
  expect(await run(files)).toMatchObject({ verdict: 'valid', availability: 1 });
});

test("Node's modules give what they give in Node", async () => {
  const source = `const util = require('util'), crypto = require('crypto'), path = require('path'), assert = require('assert');
    class A { async m({ a }) {} n() {} }
    const thrown = (action) => { try { action(); } catch (error) { return error.code; } };
    const order = [];
    setTimeout(() => order.push('20'), 20); clearTimeout(setTimeout(() => order.push('never'), 1));
    setImmediate(() => order.push('immediate')); process.nextTick(() => order.push('tick'));
    setTimeout(() => console.error(JSON.stringify([
      order,
      [async function f(a, b = {}) {}, async () => {}, async ({ a }) => a, new A().m, new A().n, () => async () => {}, A].map((f) => f.constructor.name),
      util.format('%s has %d %j', 'a', 2, { b: [1] }, new Map([[1, { c: 'd' }]])),
      util.isDeepStrictEqual(new Set([1, 2]), new Set([2, 1])),
      crypto.createHash('sha256').update('é').digest('hex'), crypto.randomUUID().length, crypto.randomBytes(4).toString('hex').length,
      Buffer.from('é').toString('base64'), path.join('a', '..', 'b'), structuredClone(new Map([[1, 2]])).get(1),
      thrown(() => assert.deepStrictEqual([1], [2])), thrown(() => require('fs').readFileSync('/no/such')),
      Date.now() > 1e12, typeof process.hrtime.bigint(), new TextEncoder().encode('é').length, process.argv.slice(2),
    ])), 500);
    if (process.argv[2]) require('readline').createInterface({ input: process.stdin }).on('line', (line) => console.log((${ANSWER})(JSON.parse(line))));`;
  const file = join(folderWith({ 'a.cjs': source }), 'a.cjs');
  const real = execFileSync('sh', ['-c', '"$0" "$1" word 2>&1', process.execPath, file], {
    encoding: 'utf8',
    input: '',
  });
  const lab = labOf(file, { nodes: 1, system: { args: ['word'] } });
  await lab.run('start maelstrom', 'wait 1s');
  expect(lab.failures).toEqual([]);
  expect((lab.world.sim.trace.log('n0').at(-1)!.data as any).text).toBe(real.trim());
  lab.close();
});

test.each([
  ['throws', `on('echo', ({ nothing }) => nothing.at);`, /TypeError: .* \(at a\.js:2:/],
  [
    'leaves a rejection unhandled',
    `on('echo', () => void request('lin-kv', { type: 'read', key: 1 }));`,
    /"code":20.* was thrown/,
  ],
  [
    'logs on standard output',
    `console.log('Online', { a: 1 });`,
    /it printed `Online \{ a: 1 \}`, which is not JSON/,
  ],
  [
    'exits',
    `on('echo', () => { console.error('bye'); process.exit(3); });`,
    /it exited with status 3. Its log ends with/,
  ],
  ['loops', `on('echo', () => { for (;;); });`, /is there an endless loop\? \(at a\.js:2/],
  [
    'refuses init',
    `on('init', () => { node.id = 'n0'; throw { code: 11 }; });`,
    /its reply to `init` is not `init_ok`/,
  ],
  ['is silent', `on('init', () => new Promise(() => {}));`, /it did not answer `init`/],
  ['needs more of Node', `new URL('a:b');`, /the sandbox has no `URL`\. .*--native/],
  ['never answers', `on('echo', () => new Promise(() => {}));`, /no `echo` succeeded/],
  ['lacks the request', '', /no `echo` succeeded/],
  [
    'adds a field',
    `on('echo', ({ echo }) => ({ echo, by: 1 }));`,
    /malformed\. The first is from n0, and it should have no "by"/,
  ],
])('a node that %s is invalid', async (_, code, reason) => {
  const results = await run({ 'a.js': `${LIBRARY}\n${code}` });
  expect(results).toMatchObject({ verdict: 'invalid', reason: expect.stringMatching(reason) });
});

test('a message of a megabyte crosses a LAN that loses and repeats frames, and none arrives twice', async () => {
  const code = `const long = 'é'.repeat(500_000); const seen = new Set(); let whole = false;
    on('long', ({ text }) => void (whole = text === long));
    on('short', ({ n }) => { if (seen.has(n)) throw new Error('twice'); seen.add(n); });
    setTimeout(() => { send(node.others[0], { type: 'long', text: long }); for (let n = 0; n < 50; n++) send(node.others[0], { type: 'short', n }); }, 10);
    on('echo', ({ echo }) => ({ echo: whole && echo }));`;
  const setup = { nodes: 2, lan: { loss: '1%', duplicate: '20%' }, before: ['start maelstrom', 'wait 60s'] };
  expect(await run({ 'a.js': LIBRARY + code }, 'echo --time-limit 2', setup)).toMatchObject({
    verdict: 'valid',
  });
});

test('a node that restarts gets init and topology again, and finds its files', async () => {
  const code = `import fs from 'fs'; let ready = false;
    on('topology', () => void (ready = true));
    on('broadcast', ({ message }) => void fs.appendFileSync('log', message + ','));
    on('read', () => ({ messages: ready && fs.existsSync('log') ? JSON.parse('[' + fs.readFileSync('log', 'utf8').slice(0, -1) + ']') : [] }));`;
  const before = ['after 1s node n0 crash &', 'after 2s node n0 restart &'];
  const workload = 'broadcast --time-limit 3 --timeout 200ms';
  const kept = await run({ 'a.js': LIBRARY + code }, workload, { nodes: 1, before });
  expect(kept).toMatchObject({ verdict: 'valid', errors: { timeout: expect.any(Number) } });
  expect(await resultsOf(`${RIGHT}/broadcast.js`, workload, { nodes: 1, before })).toMatchObject({
    verdict: 'invalid',
  });
});

test('a host that stays paused holds up neither the set-up nor its clients', async () => {
  const setup = { system: { clients: ['n0', 'n1', 'n2'] }, before: ['node n1 pause'] };
  const results = await resultsOf(`${RIGHT}/broadcast.js`, 'broadcast --time-limit 2', setup);
  expect(results.errors.timeout).toBeGreaterThan(0);
});

test('a marked node can import nothing from outside its folder, and learns nothing of it', () => {
  const root = folderWith({
    'work/a.js': `require('../key.json')`,
    'work/b.js': `require('../none.json')`,
    'key.json': '1',
  });
  expect(() => labOf(join(root, 'work/a.js'), { root })).toThrow('Could not resolve "../key.json"');
  expect(() => labOf(join(root, 'work/b.js'), { root })).toThrow('Could not resolve "../none.json"');
});

const maelstrom = (line: string, cwd?: string) => hoplab(['maelstrom', 'test', ...line.split(' ')], { cwd });

test('a seed gives the same capture each time, and the saved topology repeats the run', () => {
  const cwd = folderWith();
  const line = `-w broadcast --bin ${resolve(RIGHT, 'broadcast.js')} --time-limit 3 --nemesis partition,pause --latency 20 --latency-dist exponential --seed 7 --json`;
  const first = maelstrom(`${line} --pcap a.pcapng --save out`, cwd);
  maelstrom(`${line} --pcap b.pcapng`, cwd);
  expect(first.status).toBe(0);
  expect(readFileSync(join(cwd, 'a.pcapng')).equals(readFileSync(join(cwd, 'b.pcapng')))).toBe(true);
  expect(jsonLines(hoplab(['run', 'out/topology.yaml', '--json'], { cwd }).stdout).at(-1).result).toEqual(
    JSON.parse(first.stdout),
  );
  expect(hoplab(['decode', 'a.pcapng'], { cwd }).stdout).toMatch(/Maelstrom +\d+ +gossip from n\d to n\d/);
});

test('--seeds shrinks a failure to one fault', () => {
  const { status, stdout } = maelstrom(
    `-w broadcast --bin ${WRONG}/broadcast-once.js --node-count 3 --time-limit 10 --nemesis partition --nemesis-interval 1 --seeds 1 --json`,
  );
  const [{ script, error }] = jsonLines(stdout);
  expect([status, error]).toEqual([1, expect.stringContaining('lost')]);
  expect(script.filter((step: string) => step.includes('partition'))).toHaveLength(1);
});

test.each([
  [`-w echo --bin ${RIGHT}/echo.js --rate 0 --time-limit 1 --strict`, 3, /there was no operation/],
  [`-w echo --bin ${RIGHT}/echo.js --nodes n1 -n n7 --time-limit 1 --json`, 0, /"nodes":\["n1","n7"\]/],
  [`--bin ${RIGHT}/lin-kv.js --availability total --time-limit 5`, 1, /100% had to be/],
  [`--bin ${RIGHT}/lin-kv.js --nemesis partiton`, 2, /partition/],
  ['--bin nothing.py', 2, /nothing.py: no such file/],
  [`--bin ${WRONG}/go/main.go`, 2, /it is source code. Build it/],
])('%s exits with %i', (line, expected, text) => {
  const { status, stdout, stderr } = maelstrom(line);
  expect([status, stdout + stderr]).toEqual([expected, expect.stringMatching(text)]);
});

test('what Maelstrom lets pass is a warning, unless --strict is given', () => {
  const cwd = folderWith({
    'a.js': `${LIBRARY} let reads = 0; const values = [];
      on('topology', () => {}); on('broadcast', ({ message }) => void values.push(message));
      on('read', () => (++reads === 1 ? { messages: null } : reads === 2 ? {} : { messages: [...values, -1] }));`,
  });
  const line = '-w broadcast --bin a.js --node-count 1 --time-limit 5';
  const { status, stdout } = maelstrom(line, cwd);
  expect(status).toBe(0);
  expect(stdout).toMatch(/warning .*: 1 reply was malformed[^]*warning .*nobody had added[^]*\nvalid: /);
  expect(maelstrom(`${line} --strict`, cwd).status).toBe(1);
});

test('text of any length and alphabet crosses into the sandbox and back', async () => {
  const source = `${LIBRARY}
    on('echo', async ({ echo }) => {
      for (const length of [1, 2700, 2730, 9000]) {
        const value = '€é😀'.repeat(length / 2 + 1);
        await request('lin-kv', { type: 'write', key: 1, value });
        if ((await request('lin-kv', { type: 'read', key: 1 })).value !== value) process.exit(1);
      }
      return { echo };
    });`;
  expect(await run({ 'a.js': source })).toMatchObject({ verdict: 'valid', availability: 1 });
});

test('a module that the sandbox lacks is named', () => {
  const { status, stderr } = maelstrom('--bin a.js', folderWith({ 'a.js': `require('node:child_process')` }));
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/a.js: the sandbox has no `node:child_process`\. .*--native/),
  ]);
});
