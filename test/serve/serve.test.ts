import { randomBytes } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { serve, type ServeOptions } from '../../src/serve/serve.ts';
import { parseAddress } from '../../src/wire/address.ts';
import { decodeArp, encodeArp } from '../../src/wire/arp.ts';
import { labOf } from '../support/lab.ts';
import { chain } from '../support/networks.ts';

/** The chain in real time, with TCP and UDP echo servers on bob's port 7. */
async function served(options: ServeOptions) {
  const lab = labOf(chain());
  const kernel = lab.world.node('bob').kernel!;
  kernel.tcp.listen(kernel.scope, {
    port: 7,
    accept(connection) {
      connection.handlers = { data: (bytes) => connection.write(bytes), end: () => connection.end() };
    },
  });
  const echo = kernel.udp.bind(kernel.scope, {
    port: 7,
    receive: (got) => echo.send(got.source, got.sourcePort, got.payload),
  });
  const result = await serve(lab, options);
  void result.time.run();
  return { lab, ...result };
}

function udpClient() {
  const socket = createSocket('udp4').bind(0, '127.0.0.1');
  onTestFinished(() => void socket.close());
  return socket;
}

test('real TCP and UDP cross the emulated routers, there and back', async () => {
  const { lab, forwards } = await served({ forwards: [{ port: 0, target: 'bob', targetPort: 7 }] });
  const [{ port, from }] = forwards;
  const sent = randomBytes(1_000_000);
  expect((await buffer(connect(port, '127.0.0.1').end(sent))).equals(sent)).toBe(true);
  const client = udpClient();
  client.send('hello', port, '127.0.0.1');
  expect(String((await once(client, 'message'))[0])).toBe('hello');
  expect(from).toBe('alice');
  expect(lab.world.segment('r1-r2').ports[0].sentBytes).toBeGreaterThan(sent.length);
});

test('a closed emulated port resets the real client', async () => {
  const { forwards } = await served({ forwards: [{ port: 0, target: 'bob', targetPort: 8 }] });
  await expect(buffer(connect(forwards[0].port, '127.0.0.1'))).rejects.toThrow(/ECONNRESET/);
});

test('a port in use, an unknown node and a link with no end named are refused', async () => {
  const forward = { port: 0, target: 'bob', targetPort: 7 };
  const [{ port }] = (await served({ forwards: [forward] })).forwards;
  await expect(served({ forwards: [{ ...forward, port }] })).rejects.toThrow(
    /cannot listen on TCP port .*in use/,
  );
  await expect(served({ forwards: [{ ...forward, target: 'bop' }] })).rejects.toThrow(/did you mean `bob`/);
  await expect(served({ outsides: [{ port: 0, segment: 'r1-r2' }] })).rejects.toThrow(/Name the end/);
});

test.each([
  [{ segment: 'home' }, '10.0.1.50', '10.0.1.1'],
  [{ segment: 'r1-r2', node: 'r2' }, '10.0.0.2', '10.0.0.1'],
])('the outside port %j outlives garbage, and gets its ARP answered', async (place, own, router) => {
  const { outsides } = await served({ outsides: [{ port: 0, ...place }] });
  const client = udpClient();
  const [sender, target] = [own, router].map((text) => parseAddress(text)!);
  const header = Buffer.from('ffffffffffff0200000000990806', 'hex');
  const request = encodeArp({ operation: 1, senderMac: 0x020000000099, sender, targetMac: 0, target });
  const ipv6 = Buffer.from('33330000000102000000009986dd6000', 'hex');
  for (const frame of [
    Buffer.alloc(0),
    Buffer.alloc(5, 255),
    ipv6,
    header,
    Buffer.concat([header, request]),
  ]) {
    client.send(frame, outsides[0].port, '127.0.0.1');
  }
  const reply = await new Promise((resolve) => {
    client.on('message', (bytes) => {
      const arp = decodeArp(bytes, 14);
      if (arp.ok && arp.value.operation === 2) resolve(arp.value);
    });
  });
  expect(reply).toMatchObject({ sender: target, target: sender, targetMac: 0x020000000099 });
});

test("a real client's write is no fault of the store's", async () => {
  const hosts = {
    front: { services: { coordinator: { datastores: ['d1'] } } },
    d1: { services: { datastore: {} } },
    alice: {},
  };
  const lab = labOf({ hosts, lans: { lan: Object.keys(hosts) } });
  await lab.run('alice: put k red');
  const { time, forwards } = await serve(lab, { forwards: [{ port: 0, target: 'front', targetPort: 8080 }] });
  void time.run();
  await (await fetch(`http://127.0.0.1:${forwards[0].port}/put?key=k&value=blue`)).text();
  const [read, check] = await lab.run('alice: get k', 'check');
  expect([read.result, check.result]).toMatchObject([{ value: 'blue' }, { verdict: 'unknown' }]);
});
