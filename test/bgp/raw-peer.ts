// A neighbour that sends whatever bytes a test gives it, with no help from hoplab's codec.
import type { Lab } from '../../src/lab/lab.ts';

export function bytesOf(hex: string): Uint8Array {
  return Uint8Array.from(Buffer.from(hex.replaceAll(' ', ''), 'hex'));
}

export function hexOf(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString('hex');
}

function hex16(value: number): string {
  return value.toString(16).padStart(4, '0');
}

export function message(type: number, body = ''): Uint8Array {
  return bytesOf(`${'ff'.repeat(16)} ${hex16(19 + bytesOf(body).length)} 0${type} ${body}`);
}

export function update(attributes: string, announced: string): Uint8Array {
  return message(2, `0000 ${hex16(bytesOf(attributes).length)} ${attributes} ${announced}`);
}

export const KEEPALIVE = message(4);

/** Connects from a host to port 179. `heard` has the bodies of the messages of one type, in hex. */
export function rawPeer(lab: Lab, host: string, address: number) {
  const kernel = lab.world.node(host).kernel!;
  const connection = kernel.tcp.connect(kernel.scope, { address, port: 179 });
  let stream = Buffer.alloc(0);
  connection.handlers = { data: (bytes) => (stream = Buffer.concat([stream, bytes])) };
  return {
    send: (...messages: Uint8Array[]) => messages.forEach((bytes) => connection.write(bytes)),
    heard(type: number): string[] {
      const bodies = [];
      for (let at = 0; at < stream.length; at += stream.readUInt16BE(at + 16)) {
        if (stream[at + 18] === type)
          bodies.push(stream.toString('hex', at + 19, at + stream.readUInt16BE(at + 16)));
      }
      return bodies;
    },
  };
}
