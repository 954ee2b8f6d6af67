// The tunnels that run straight on IP: IP in IP (RFC 2003), IPv6 in IPv4 (RFC 4213), and GRE (RFC 2784) for packets or for frames.
import { Frame } from '../../net/frame.ts';
import type { Scope } from '../../sim/scope.ts';
import { MALFORMED } from '../../stack/events.ts';
import type { IcmpError } from '../../stack/icmp.ts';
import type { IpPacket } from '../../stack/ipv4/input.ts';
import { PAYLOAD_OFFSET } from '../../stack/ipv4/output.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { type Ipv4, isIpv4, UNSPECIFIED } from '../../wire/address.ts';
import { concatenate, type Decoded, decoded } from '../../wire/bytes.ts';
import {
  ETHERNET_HEADER,
  etherType,
  ETHERTYPE_BRIDGING,
  ETHERTYPE_IPV4,
  ETHERTYPE_IPV6,
} from '../../wire/ethernet.ts';
import { decodeGre, type GreHeader, greLength, writeGre } from '../../wire/gre.ts';
import {
  ipDontFragment,
  IPV4_HEADER,
  MIN_MTU,
  PROTOCOL_GRE,
  PROTOCOL_IPIP,
  PROTOCOL_SIT,
} from '../../wire/ipv4.ts';
import { IPV6_HEADER, IPV6_MIN_MTU } from '../../wire/ipv6.ts';
import { CANNOT_CARRY, NO_TUNNEL } from './events.ts';
import { Exits } from './exits.ts';
import { isBare, type Mode, overheadOf } from './links.ts';
import { Tunnel } from './tunnel.ts';

/** What an outer packet's payload says of itself. */
interface Wrapped {
  readonly kind: Mode;
  readonly header: GreHeader;
  readonly inner: Uint8Array;
}

const BARE_IPV4: GreHeader = { type: ETHERTYPE_IPV4 };
const BARE_IPV6: GreHeader = { type: ETHERTYPE_IPV6 };
const BARE_PROTOCOLS: Partial<Record<Mode, number>> = { ipip: PROTOCOL_IPIP, sit: PROTOCOL_SIT };

function readWrapped(protocol: number, payload: Uint8Array, partial: boolean): Decoded<Wrapped> {
  if (protocol === PROTOCOL_IPIP) return decoded({ kind: 'ipip', header: BARE_IPV4, inner: payload });
  if (protocol === PROTOCOL_SIT) return decoded({ kind: 'sit', header: BARE_IPV6, inner: payload });
  const result = decodeGre(payload, partial);
  if (!result.ok) return result;
  const header = result.value;
  const kind = header.type === ETHERTYPE_BRIDGING ? 'gretap' : 'gre';
  return decoded({ kind, header, inner: payload.subarray(greLength(header)) });
}

function tunnelFor(
  exits: Exits<IpTunnel>,
  { kind, header }: Wrapped,
  local: Ipv4,
  remote: Ipv4,
): IpTunnel | undefined {
  const fits = ({ settings }: IpTunnel): boolean =>
    settings.kind === kind &&
    settings.key === header.key &&
    (settings.local === local || settings.local === UNSPECIFIED);
  return exits.find(remote, fits) ?? exits.find(UNSPECIFIED, fits);
}

function receive(kernel: Kernel, exits: Exits<IpTunnel>, protocol: number, packet: IpPacket): void {
  const { frame, source, destination, payload } = packet;
  const result = readWrapped(protocol, payload, false);
  if (!result.ok) return kernel.drop(frame, MALFORMED, { format: 'GRE', fault: result.reason });
  const { kind, header, inner } = result.value;
  const tunnel = tunnelFor(exits, result.value, destination, source);
  if (tunnel) return tunnel.unwrap(frame, header.type, inner);
  kernel.drop(frame, NO_TUNNEL, { kind, key: header.key, source, destination });
  kernel.icmp.sendError(frame, 'port unreachable');
}

/** An error from inside the tunnel comes to its entrance, which passes it on to the real sender (RFC 2003 §4). */
function relay(kernel: Kernel, exits: Exits<IpTunnel>, { kind, mtu, quoted }: IcmpError): void {
  if (!isIpv4(quoted.source) || !isIpv4(quoted.destination)) return;
  // An outer packet has no port, so this says nothing of the inner one's way (§4.1).
  if (kind === 'port unreachable') return;
  const result = readWrapped(quoted.protocol, quoted.payload, true);
  if (!result.ok) return;
  const { header, inner } = result.value;
  const ofIpv6 = header.type === ETHERTYPE_IPV6;
  if ((!ofIpv6 && header.type !== ETHERTYPE_IPV4) || inner.length <= (ofIpv6 ? IPV6_HEADER : IPV4_HEADER))
    return;
  const settings = tunnelFor(exits, result.value, quoted.source, quoted.destination)?.settings;
  if (!settings) return;
  const bytes = concatenate([new Uint8Array(ETHERNET_HEADER), inner]);
  const lost = new Frame(bytes, kernel.network.cause, 0, kernel.name);
  if (kind === 'fragmentation needed') {
    if (ofIpv6 || ipDontFragment(bytes))
      kernel.icmp.sendError(
        lost,
        kind,
        Math.max(ofIpv6 ? IPV6_MIN_MTU : MIN_MTU, mtu - overheadOf(settings)),
      );
  } else if (kind !== 'ttl exceeded' || settings.ttl !== 'inherit') {
    kernel.icmp.sendError(lost, kind === 'network unreachable' ? kind : 'host unreachable');
  }
}

export class IpTunnel extends Tunnel {
  protected readonly protocol = BARE_PROTOCOLS[this.settings.kind] ?? PROTOCOL_GRE;

  protected listen(scope: Scope): void {
    const { kernel, protocol } = this;
    Exits.shared<IpTunnel>(kernel, `ip ${protocol}`, (exits, listening) => {
      kernel.ip.listen(listening, protocol, (packet) => receive(kernel, exits, protocol, packet));
      kernel.icmp.errors.on(listening, (error) => {
        if (error.quoted.protocol === protocol) relay(kernel, exits, error);
      });
    }).add(scope, this.settings.remote, this);
  }

  protected carry(frame: Frame): void {
    const type = etherType(frame.bytes);
    if (
      this.protocol === PROTOCOL_GRE ||
      type === (this.protocol === PROTOCOL_SIT ? ETHERTYPE_IPV6 : ETHERTYPE_IPV4)
    )
      this.wrap(frame, this.settings.remote);
    else this.kernel.drop(frame, CANNOT_CARRY, { dev: this.name, type });
  }

  protected writeHeader(outer: Uint8Array, inner: Uint8Array): void {
    const { kind, key, checksummed } = this.settings;
    if (isBare(kind)) return;
    const type = kind === 'gretap' ? ETHERTYPE_BRIDGING : etherType(inner);
    writeGre(outer, PAYLOAD_OFFSET, { type, key, checksummed });
  }
}
