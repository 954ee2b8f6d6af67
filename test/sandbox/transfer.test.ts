import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/text/package.ts';
import { folderWith, labOf } from '../support/lab.ts';

const NETWORK = readFileSync(packagePath('labs/reliable-transport/starter/network.yaml'), 'utf8');

async function transferBy(methods: string, step = 'alice: transfer -n 600 --timeout 5s bob') {
  const source = `
    import { HostError, Queue, toText } from 'hoplab/host';
    export default function (host) {
      const inbox = new Queue();
      const socket = host.udp.open({ port: 9, receive: ({ data }) => inbox.push(toText(data)) });
      const send = (peer, text, wait = 100) => (socket.send(peer, 9, text), host.sleep(wait));
      return { send, receive: () => inbox.take(), ${methods} };
    }`;
  const lab = labOf(NETWORK, { file: join(folderWith({ 'transport.ts': source }), 'network.yaml') });
  return (await lab.run(step))[0];
}

test('text that arrives is counted, with what it cost on the wire', async () => {
  const { ok, result } = await transferBy('');
  expect(ok).toBe(true);
  expect(result).toMatchObject({ delivered: 600, acknowledged: true, fault: null });
  // 42 bytes of headers, and at most an ARP announcement, request and reply.
  expect((result as any).cost).toBeGreaterThanOrEqual(642 / 600);
  expect((result as any).cost).toBeLessThanOrEqual((642 + 3 * 42) / 600);
});

test.each([
  ['send: (peer, text) => send(peer, text, 1)', 'send() resolved after 1ms, before bob had all'],
  ['send: (peer, text) => send(peer, text.slice(100))', 'at byte 0, receive() gave the text of byte 100'],
  ['send: (peer, text) => send(peer, text + "!")', 'at byte 600, receive() gave "!"'],
  ['send: (peer, text) => send(peer, text, 9000)', 'send() had not resolved after 5 s'],
  ['receive: () => ""', 'receive() must wait for text'],
  ['send: (peer) => host.tcp.connect(peer, 9)', 'prohibited'],
])('%s is caught', async (methods, words) => {
  expect((await transferBy(methods)).error).toContain(words);
});

test('a run has the same text each time, but a receiver that has it pasted in meets another', async () => {
  const telling = 'send(peer, text) { throw new HostError("told", text); }';
  const { error: text } = await transferBy(telling);
  expect(text).toHaveLength(600);
  expect((await transferBy(telling)).error).toBe(text);
  const forger = `send: (peer, text) => send(peer, text), receive: () => "${text}"`;
  expect((await transferBy(forger)).error).toContain('was not sent');
});
