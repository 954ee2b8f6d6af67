// A wire to real software: each UDP datagram is one raw Ethernet frame, as with QEMU's socket networking.
import { realClients } from '../feature/real-clients.ts';
import type { World } from '../feature/world.ts';
import type { Frame } from '../net/frame.ts';
import { Lan } from '../net/lan.ts';
import type { Port } from '../net/port.ts';
import { MALFORMED } from '../stack/events.ts';
import { InputError } from '../text/problem.ts';
import { noSuch } from '../text/words.ts';
import { ETHERNET_HEADER } from '../wire/ethernet.ts';
import { LOOPBACK, type RealTime } from './real-time.ts';
import { listenUdp } from './sockets.ts';

export interface Outside {
  /** The UDP port that frames come in by; 0 takes a free one. */
  readonly port: number;
  /** The UDP port that frames go out to. By default, the one that last sent any. */
  readonly peerPort?: number;
  readonly segment: string;
  /** The member whose place the real software takes. On a LAN it may have a port of its own instead. */
  readonly node?: string;
}

function portFor(world: World, { segment: name, node }: Outside): Port {
  const segment = world.segment(name);
  const members = segment.ports.map((port) => port.node);
  if (node === undefined) {
    if (segment instanceof Lan)
      return segment.addPort('outside', 0, world.plan.segments.get(segment.name)!.mtu);
    throw new InputError(`${name} is a link. Name the end that is outside, as in ${name}:${members[1]}.`);
  }
  if (!members.includes(node)) throw new InputError(`${name} has ${noSuch('member', node, members)}`);
  world.node(node).machine.crash();
  return segment.ports[members.indexOf(node)];
}

/** Joins a segment to a real UDP port. Returns the port's number. */
export async function openOutside(time: RealTime, outside: Outside): Promise<number> {
  const { world } = time.lab;
  const { network } = world;
  const port = portFor(world, outside);
  const socket = await listenUdp(world.scope, outside.port);
  let { peerPort } = outside;
  port.promiscuous = true;
  port.attach({
    enabled: true,
    carrierChanged() {},
    receive(frame: Frame) {
      if (peerPort !== undefined) socket.send(Buffer.from(frame.bytes), peerPort, LOOPBACK);
    },
  });
  socket.on('message', (bytes, sender) => {
    peerPort = outside.peerPort ?? sender.port;
    time.post(() => {
      world.observed(realClients).heard = true;
      const frame = network.newFrame(port.node, bytes.length);
      frame.bytes.set(bytes);
      if (bytes.length >= ETHERNET_HEADER) port.send(frame);
      else network.drop(port.segment.name, frame, MALFORMED, { format: 'Ethernet', fault: 'truncated' });
    });
  });
  return socket.address().port;
}
