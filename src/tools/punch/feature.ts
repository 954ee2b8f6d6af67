import { nodeCommand, type NodeContext } from '../../feature/command.ts';
import type { Feature } from '../../feature/feature.ts';
import { switchable } from '../../feature/fields.ts';
import { local, setting } from '../../feature/setting.ts';
import { MILLISECOND, type Nanos } from '../../sim/time.ts';
import { parseIp } from '../../wire/address.ts';
import {
  type Endpoint,
  nameOf,
  readWords,
  RENDEZVOUS_PORT,
  sendWords,
  serveRendezvous,
} from './rendezvous.ts';

const INTERVAL: Nanos = 250 * MILLISECOND;
const ROUNDS = 40;
/** After its own success a client goes on answering, so that its peer succeeds too. */
const LINGER_ROUNDS = 4;

const SERVICE = local(
  setting('service', 'rendezvous', 'introduces peers for the punch command', () => switchable({})),
);

interface PunchResult {
  /** Whether a datagram went straight to the peer, and its answer came back. */
  connected: boolean;
  /** This node's endpoint, as the server saw it. */
  mapped: string | null;
  /** The peer's endpoint, as the server saw it. */
  peer: string | null;
  /** Where the peer's answer came from. Behind a symmetric NAT, that is not `peer`. */
  via: string | null;
}

function parseEndpoint(text = ''): Endpoint | undefined {
  const [, host = '', port] = /^\[?(.*?)\]?:(\d+)$/.exec(text) ?? [];
  const address = parseIp(host);
  return address === undefined ? undefined : { address, port: Number(port) };
}

async function runPunch({ args, kernel, scope, resolve }: NodeContext): Promise<PunchResult> {
  const server = { address: await resolve(args.text('SERVER')), port: RENDEZVOUS_PORT };
  const room = encodeURIComponent(args.text('ROOM'));
  const result: PunchResult = { connected: false, mapped: null, peer: null, via: null };
  let peer: Endpoint | undefined;
  const socket = kernel.udp.bind(scope, {
    receive(datagram) {
      const { from, words } = readWords(datagram);
      const [word, itsRoom, mapped, introduced] = words;
      if (itsRoom !== room) return;
      if (word === 'seen' && !peer) {
        result.mapped = mapped ?? null;
        peer = parseEndpoint(introduced);
        result.peer = peer ? nameOf(peer) : null;
      } else if (word === 'knock') {
        // Where the peer really speaks from is better than what the server saw.
        peer = from;
        sendWords(socket, from, 'heard', room);
      } else if (word === 'heard') {
        result.connected = true;
        result.via = nameOf(from);
      }
    },
  });
  for (let round = 0; round < ROUNDS && !result.connected; round++) {
    if (peer) sendWords(socket, peer, 'knock', room);
    else sendWords(socket, server, 'join', room);
    await scope.sleep(INTERVAL);
  }
  if (result.connected) await scope.sleep(LINGER_ROUNDS * INTERVAL);
  return result;
}

function formatPunch({ mapped, peer, via }: PunchResult): string {
  const seen = mapped ? `seen as ${mapped}; ` : '';
  if (via) return `${seen}connected to the peer at ${via}`;
  if (peer) return `${seen}no answer from the peer at ${peer}`;
  return mapped ? `${seen}no peer joined the room` : 'no answer from the rendezvous service';
}

export const punch: Feature = {
  name: 'punch',
  settings: [SERVICE],
  protocols: [
    {
      configure: (node) => SERVICE.of(node) || undefined,
      start({ kernel, scope }) {
        serveRendezvous(kernel, scope);
        return {};
      },
    },
  ],
  commands: [
    nodeCommand({
      usage: 'punch SERVER ROOM',
      summary: 'meet a peer at a rendezvous service, and try to reach it directly over UDP',
      example: 'alice: punch server lobby',
      run: runPunch,
      format: formatPunch,
    }),
  ],
};
