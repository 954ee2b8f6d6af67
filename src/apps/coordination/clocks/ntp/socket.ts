// NTP packets on UDP port 123, signed and verified with a symmetric key (RFC 5905 §7.3).
import {
  type Datagram,
  type Host,
  joinBytes,
  toBytes,
  toHex,
  type UdpSocket,
} from '../../../../host/index.ts';
import { parseAddress } from '../../../../wire/address.ts';
import { parseZoned } from '../../../../wire/ipv6-address.ts';
import { ipv6Bytes } from '../../../../wire/ipv6-bytes.ts';
import { decodeNtp, encodeNtp, NTP_PORT, type NtpPacket } from '../../../../wire/ntp.ts';
import type { NtpKey } from './settings.ts';

type Signature = 'none' | 'good' | 'bad';

export interface Arrival {
  readonly packet: NtpPacket;
  readonly address: string;
  readonly port: number;
  readonly signature: Signature;
}

/** An IPv4 address, or the start of the MD5 of an IPv6 one. */
export function referenceIdOf(address: string): number {
  return parseAddress(address) ?? md5(ipv6Bytes(parseZoned(address)!.address)).readUInt32BE();
}

const CRYPTO_NAK = { keyId: 0, digest: new Uint8Array(0) };
/** Far enough for a multicast to cross any lab. */
const TTL = { ttl: 64 };

function md5(bytes: Uint8Array): Buffer {
  // Loaded here, so that a run without keys does not pay for it at start-up.
  const { hash } = process.getBuiltinModule('node:crypto');
  return hash('md5', bytes, 'buffer');
}

function digestOf({ secret }: NtpKey, bytes: Uint8Array): Uint8Array {
  return md5(joinBytes([toBytes(secret), bytes]));
}

export class NtpSocket {
  private readonly socket: UdpSocket;

  constructor(
    private readonly host: Host,
    private readonly key: NtpKey | undefined,
    private readonly deliver: (arrival: Arrival) => void,
  ) {
    this.socket = host.udp.open({ port: NTP_PORT, receive: (datagram) => this.receive(datagram) });
  }

  join(group: string): void {
    this.socket.join(group);
  }

  /** Signed, if this node has a key. */
  send(address: string, packet: NtpPacket): void {
    this.transmit(address, NTP_PORT, this.signed(packet));
  }

  /** Signed if the request was. A signature that does not fit is answered by a crypto-NAK (§9.2). */
  answer({ address, port, signature }: Arrival, packet: NtpPacket): void {
    if (signature === 'good') this.transmit(address, port, this.signed(packet));
    else this.transmit(address, port, signature === 'bad' ? { ...packet, mac: CRYPTO_NAK } : packet);
  }

  private signed(packet: NtpPacket): NtpPacket {
    const { key } = this;
    return key ? { ...packet, mac: { keyId: key.id, digest: digestOf(key, encodeNtp(packet)) } } : packet;
  }

  private transmit(address: string, port: number, packet: NtpPacket): void {
    const bytes = encodeNtp(packet);
    this.note('sent', address, packet, bytes);
    this.socket.send(address, port, bytes, TTL);
  }

  private receive({ data, address, port }: Datagram): void {
    const result = decodeNtp(data);
    if (!result.ok) return this.host.log(`drops an NTP packet from ${address}: ${result.reason}`);
    const packet = result.value;
    this.note('received', address, packet, data);
    this.deliver({ packet, address, port, signature: this.verify(packet, data) });
  }

  private verify({ mac }: NtpPacket, bytes: Uint8Array): Signature {
    if (!mac) return 'none';
    if (mac.keyId !== this.key?.id) return 'bad';
    const covered = bytes.subarray(0, -(4 + mac.digest.length));
    return toHex(digestOf(this.key, covered)) === toHex(mac.digest) ? 'good' : 'bad';
  }

  private note(direction: 'sent' | 'received', peer: string, packet: NtpPacket, bytes: Uint8Array): void {
    // Observers count the bytes of text, so the summary is padded to the packet's length.
    const summary = `stratum ${packet.stratum}`.padEnd(bytes.length);
    this.host.noteMessage(
      direction,
      peer,
      `ntp ${packet.mode}`,
      `${packet.transmit}.${packet.origin}`,
      summary,
    );
  }
}
