import { createSocket, type Socket } from 'node:dgram';
import { type EventEmitter, once } from 'node:events';
import { createServer, type Server } from 'node:net';
import type { Scope } from '../sim/scope.ts';
import { describeFileError } from '../text/files.ts';
import { InputError } from '../text/problem.ts';
import { LOOPBACK } from './real-time.ts';

/** Room for a burst that arrives while the emulation is busy. */
const RECEIVE_BUFFER = 4 * 2 ** 20;

async function listening(
  socket: EventEmitter & { close(): unknown },
  scope: Scope,
  what: string,
): Promise<void> {
  scope.onClose(() => socket.close());
  try {
    await once(socket, 'listening');
  } catch (error) {
    throw new InputError(`cannot listen on ${what} of ${LOOPBACK}: ${describeFileError(error)}`);
  }
  // A peer that has gone away is no reason to stop.
  socket.on('error', () => {});
}

/** A real TCP server, until the scope closes. Port 0 takes a free one. */
export async function listenTcp(scope: Scope, port: number): Promise<Server> {
  const server = createServer({ allowHalfOpen: true, noDelay: true, pauseOnConnect: true }).listen(
    port,
    LOOPBACK,
  );
  await listening(server, scope, `TCP port ${port}`);
  return server;
}

export async function listenUdp(scope: Scope, port: number): Promise<Socket> {
  const socket = createSocket({ type: 'udp4', recvBufferSize: RECEIVE_BUFFER }).bind(port, LOOPBACK);
  await listening(socket, scope, `UDP port ${port}`);
  return socket;
}
