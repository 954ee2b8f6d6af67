// VXLAN (RFC 7348): frames in UDP, to the peer behind which their destination was last seen.
import type { Frame } from '../../net/frame.ts';
import { mix } from '../../sim/hash.ts';
import type { Scope } from '../../sim/scope.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import { MALFORMED } from '../../stack/events.ts';
import { PAYLOAD_OFFSET } from '../../stack/ipv4/output.ts';
import type { Kernel } from '../../stack/kernel.ts';
import type { ReceivedDatagram } from '../../stack/udp.ts';
import { type Ipv4, isMulticast, UNSPECIFIED } from '../../wire/address.ts';
import { read32, write16 } from '../../wire/bytes.ts';
import {
  destinationMac,
  ETHERNET_HEADER,
  ETHERTYPE_BRIDGING,
  ETHERTYPE_IPV4,
  etherType,
  isGroupFrame,
  type Mac,
  sourceMac,
} from '../../wire/ethernet.ts';
import { ipDestination, ipSource, PROTOCOL_UDP } from '../../wire/ipv4.ts';
import { UDP_FIELD, UDP_HEADER } from '../../wire/udp.ts';
import { decodeVxlan, VXLAN_HEADER, writeVxlan } from '../../wire/vxlan.ts';
import { NO_TUNNEL } from './events.ts';
import { Exits } from './exits.ts';
import { ANY_MAC, type Peer } from './links.ts';
import { Tunnel } from './tunnel.ts';

/** Linux's default. */
const AGEING: Nanos = 300 * SECOND;
const FIRST_SOURCE_PORT = 49_152;
const SOURCE_PORT_BITS = 0x3fff;
const NOWHERE: readonly Ipv4[] = [UNSPECIFIED];

interface Entry extends Peer {
  /** A fixed entry has none. */
  readonly age?: Nanos;
}

/** From a hash of the inner frame, so that routers spread its flows over their equal paths (§5). */
function sourcePortFor(inner: Uint8Array): number {
  const macs = mix(mix(read32(inner, 2)) ^ read32(inner, 8));
  const hash =
    etherType(inner) === ETHERTYPE_IPV4 ? mix(mix(macs ^ ipSource(inner)) ^ ipDestination(inner)) : macs;
  return FIRST_SOURCE_PORT + (hash & SOURCE_PORT_BITS);
}

function receive(
  kernel: Kernel,
  exits: Exits<Vxlan>,
  { frame, source, destination, payload }: ReceivedDatagram,
): void {
  const result = decodeVxlan(payload);
  if (!result.ok) return kernel.drop(frame, MALFORMED, { format: 'VXLAN', fault: result.reason });
  const tunnel = exits.find(result.value, () => true);
  if (!tunnel)
    return kernel.drop(frame, NO_TUNNEL, { kind: 'vxlan', key: result.value, source, destination });
  const inner = payload.subarray(VXLAN_HEADER);
  if (inner.length >= ETHERNET_HEADER) tunnel.learn(sourceMac(inner), source as Ipv4);
  tunnel.unwrap(frame, ETHERTYPE_BRIDGING, inner);
}

export class Vxlan extends Tunnel {
  protected readonly protocol = PROTOCOL_UDP;
  private readonly fixed = new Map<Mac, Set<Ipv4>>();
  private readonly learned = new Map<Mac, { remote: Ipv4; seenAt: Nanos }>();

  protected listen(scope: Scope): void {
    const { kernel } = this;
    const { port, key, remote, parent } = this.settings;
    this.readPeers();
    if (isMulticast(remote)) kernel.interface(parent!)?.join(scope, remote);
    Exits.shared<Vxlan>(kernel, `udp ${port}`, (exits, listening) => {
      kernel.udp.bind(listening, { port, receive: (datagram) => receive(kernel, exits, datagram) });
    }).add(scope, key!, this);
  }

  private readPeers(): void {
    const { remote: usual, peers = [] } = this.settings;
    this.fixed.clear();
    if (usual !== UNSPECIFIED) this.fixed.set(ANY_MAC, new Set([usual]));
    for (const { mac, remote } of peers) {
      this.fixed.set(mac, (this.fixed.get(mac) ?? new Set<Ipv4>()).add(remote));
      this.learned.delete(mac);
    }
  }

  /** §4.1. */
  learn(mac: Mac, remote: Ipv4): void {
    if (this.settings.noLearning || this.fixed.has(mac) || mac === this.mac) return;
    this.learned.set(mac, { remote, seenAt: this.kernel.sim.now });
  }

  /** Gives whether it had learned the address. */
  forget(mac: Mac): boolean {
    return this.learned.delete(mac);
  }

  entries(): Entry[] {
    const { now } = this.kernel.sim;
    const learned = Array.from(this.learned, ([mac, { remote, seenAt }]) => ({
      mac,
      remote,
      age: now - seenAt,
    }));
    return [
      ...[...this.fixed].flatMap(([mac, remotes]) => Array.from(remotes, (remote) => ({ mac, remote }))),
      ...learned.filter(({ age }) => age < AGEING),
    ];
  }

  protected carry(frame: Frame): void {
    const to = destinationMac(frame.bytes);
    const known = isGroupFrame(frame.bytes) ? undefined : this.learned.get(to);
    if (known && this.kernel.sim.now - known.seenAt < AGEING) return this.wrap(frame, known.remote);
    for (const remote of this.fixed.get(to) ?? this.fixed.get(ANY_MAC) ?? NOWHERE) {
      // One list of peers is often given to them all.
      if (!this.kernel.owns(remote)) this.wrap(frame, remote);
    }
  }

  /** With no UDP checksum, as §5 advises. */
  protected writeHeader(outer: Uint8Array, inner: Uint8Array): void {
    write16(outer, PAYLOAD_OFFSET + UDP_FIELD.sourcePort, sourcePortFor(inner));
    write16(outer, PAYLOAD_OFFSET + UDP_FIELD.destinationPort, this.settings.port!);
    write16(outer, PAYLOAD_OFFSET + UDP_FIELD.length, outer.length - PAYLOAD_OFFSET);
    writeVxlan(outer, PAYLOAD_OFFSET + UDP_HEADER, this.settings.key!);
  }
}
