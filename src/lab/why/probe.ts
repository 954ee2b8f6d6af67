// Sends one real packet, and says whether it or its answer was lost.
import type { Loss } from '../../feature/feature.ts';
import type { Probe } from '../../feature/question.ts';
import type { World } from '../../feature/world.ts';
import type { Scope } from '../../sim/scope.ts';
import { MALFORMED } from '../../stack/events.ts';
import type { Kernel } from '../../stack/kernel.ts';
import type { SendOptions } from '../../stack/network-layer.ts';
import { UdpSocket } from '../../stack/udp.ts';
import { DEFAULT_ECHO_SIZE } from '../../tools/echo.ts';
import type { Address } from '../../wire/address.ts';
import { NO_BYTES } from '../../wire/bytes.ts';
import { follow, type Leg, type Trip, UNANSWERED } from './follow.ts';
import { dataOf } from './loss.ts';

interface Sender {
  readonly world: World;
  readonly kernel: Kernel;
  readonly scope: Scope;
}

export interface Packet extends Probe {
  readonly iface?: SendOptions['iface'];
  /** Of an echo request's data. */
  readonly size?: number;
  readonly mayFragment?: boolean;
}

/** An empty message means nothing to a service such as DNS, but it has reached it. */
function forgivePuzzlement(leg: Leg): void {
  const format = leg.drop && dataOf(leg.drop, MALFORMED)?.format;
  if (leg.deliveredTo !== undefined && format !== undefined && format !== 'UDP') leg.drop = undefined;
}

/** No service answers an empty datagram, so the answer is sent in its name, from its port. */
async function datagram(sender: Sender, destination: Address, packet: Packet): Promise<Trip> {
  const { world, kernel } = sender;
  const { port, sourcePort, source, iface } = packet;
  const scope = sender.scope.child();
  const socket =
    sourcePort !== undefined && kernel.udp.isBound(sourcePort)
      ? new UdpSocket(kernel, scope, sourcePort, {})
      : kernel.udp.bind(scope, { port: sourcePort });
  const trip = await follow(world.network, scope, () =>
    socket.send(destination, port!, NO_BYTES, { source, iface }),
  );
  const { request } = trip;
  forgivePuzzlement(request);
  const far =
    request.drop || trip.reply || packet.oneWay ? undefined : world.nodes.get(request.deliveredTo!)?.kernel;
  if (far && request.ports) {
    const { ports } = request;
    const service = new UdpSocket(far, scope, ports.destination, {});
    const own = far.interfaces.find((each) => each.has(request.destination));
    const options = {
      source: request.destination,
      iface: iface && own?.onLink(request.source) ? own : undefined,
    };
    const back = await follow(world.network, scope, () =>
      service.send(request.source, ports.source, NO_BYTES, options),
    );
    trip.reply = back.request;
    forgivePuzzlement(trip.reply);
  }
  scope.close();
  return trip;
}

export async function sendProbe(sender: Sender, destination: Address, packet: Packet): Promise<Trip> {
  const { world, kernel } = sender;
  const { protocol, port, source, iface, size = DEFAULT_ECHO_SIZE } = packet;
  if (protocol === 'udp') return datagram(sender, destination, packet);
  const trip = await follow(world.network, sender.scope, (scope) => {
    const output = kernel.layerFor(destination);
    const options = { source, iface, dontFragment: !packet.mayFragment };
    if (protocol === 'tcp')
      kernel.tcp.connect(scope, { address: destination, port: port!, source, zone: iface });
    else if (protocol === undefined)
      kernel.icmp.openEcho(scope, () => {}).send(destination, 1, new Uint8Array(size), options);
    else
      output.sendPacket(
        output.newPacket(0),
        output.sourceFor(destination, options),
        destination,
        protocol,
        options,
      );
  });
  if (typeof protocol === 'number') forgivePuzzlement(trip.request);
  return trip;
}

export function lossOf({ request, reply }: Trip, { protocol, oneWay }: Probe = {}): Loss | undefined {
  if (request.drop) return { ...request, leg: 'request', drop: request.drop };
  if (reply?.drop) return { ...reply, leg: 'reply', drop: reply.drop, request: request.hops };
  if (reply || oneWay || typeof protocol === 'number') return undefined;
  return {
    ...request,
    leg: 'request',
    drop: { place: request.deliveredTo!, reason: UNANSWERED, data: undefined },
  };
}
