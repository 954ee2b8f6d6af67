// One round's UPDATEs for a group of neighbours: encoded once, then copied for each with its own next hop.
import { isIpv4, isIpv6, isLinkScoped, type Prefix, UNSPECIFIED } from '../../../wire/address.ts';
import type { AsnSize } from '../../../wire/bgp/as-path.ts';
import { type Attributes, NONE } from '../../../wire/bgp/attributes.ts';
import {
  addressIn,
  IPV4_NEXT_HOP,
  linkLocalIn,
  type NextHopField,
  nextHopField,
  nextHopLength,
  sameNextHopField,
  writeNextHop,
} from '../../../wire/bgp/next-hop.ts';
import { encodeAnnouncements, encodeWithdrawals, type UpdateTemplate } from '../../../wire/bgp/update.ts';
import { NO_BYTES } from '../../../wire/bytes.ts';
import { IPV6_ANY } from '../../../wire/ipv6-address.ts';
import type { Peer } from '../rib/path.ts';
import type { Exchange } from '../sessions/exchange.ts';

/** What a group is told of one prefix. */
export interface Advert {
  readonly attributes: Attributes;
  /** The next hop that the path came with, where that may be passed on; else UNSPECIFIED. */
  readonly nextHop: NextHopField;
  /** The neighbour that it came from, which is not told (split horizon). */
  readonly source: Peer | undefined;
}

/** Prefixes that share all that is said of them, and so can share an UPDATE. */
interface Bundle {
  readonly advert: Advert;
  readonly prefixes: Prefix[];
  /** The next with the same attributes. */
  readonly next: Bundle | undefined;
  /** Its messages, as they were last encoded, and the length of their next hop. */
  messages: readonly UpdateTemplate[];
  hopLength: number;
  /** Of all its messages. */
  length: number;
}

/** As in FRR, the link-local address goes to another AS, and within the AS only with the router's own routes. */
function ownNextHopFor({ ownNextHop, config }: Exchange, { source }: Advert): NextHopField {
  return config.external || !source ? ownNextHop : addressIn(ownNextHop);
}

/** RFC 4271 §5.1.3: another AS is told of a third party's address only if it is on the same subnet. */
export function nextHopFor(to: Exchange, advert: Advert): NextHopField {
  const { config, family, session } = to;
  const { nextHop, attributes } = advert;
  const own = ownNextHopFor(to, advert);
  if (nextHop === UNSPECIFIED) return own;
  const address = addressIn(nextHop);
  if (isIpv6(address) && !to.sendsIpv6Hops) return own;
  if (address === IPV6_ANY) return nextHopField(addressIn(own), linkLocalIn(nextHop));
  if (attributes.marks) return nextHop;
  if (isLinkScoped(address) || (address === config.address && !family.config.sendsNeighborAsNextHop))
    return own;
  if (!config.external) return address;
  return isIpv4(address) === isIpv4(config.address) && session.iface?.onLink(address) ? nextHop : own;
}

let scratch = NO_BYTES;

/** Bytes that last until the next call. That is long enough, since TCP copies what it is given. */
function borrow(length: number): Uint8Array {
  if (scratch.length < length) scratch = new Uint8Array(2 * length);
  return scratch.subarray(0, length);
}

export class Batch {
  private readonly byAttributes = new Map<Attributes, Bundle>();
  private bundles: Bundle[] | undefined = undefined;

  constructor(private readonly asnSize: AsnSize) {}

  announce(prefix: Prefix, advert: Advert): void {
    const first = this.byAttributes.get(advert.attributes);
    for (let bundle = first; bundle; bundle = bundle.next) {
      if (bundle.advert.source !== advert.source || !sameNextHopField(bundle.advert.nextHop, advert.nextHop))
        continue;
      bundle.prefixes.push(prefix);
      return;
    }
    this.byAttributes.set(advert.attributes, {
      advert,
      prefixes: [prefix],
      next: first,
      messages: NONE,
      hopLength: 0,
      length: 0,
    });
  }

  /** Sends the announcements, after the withdrawals that are for this neighbour. */
  sendTo(to: Exchange, withdrawn: readonly Prefix[]): void {
    const { session } = to;
    const withdrawals: readonly Uint8Array[] = withdrawn.length > 0 ? encodeWithdrawals(withdrawn) : NONE;
    const bundles = (this.bundles ??= this.list());
    let length = 0;
    for (const bytes of withdrawals) length += bytes.length;
    for (const bundle of bundles) {
      if (bundle.advert.source === to) continue;
      this.encode(bundle, to.sendsIpv6Hops ? nextHopLength(nextHopFor(to, bundle.advert)) : IPV4_NEXT_HOP);
      length += bundle.length;
    }
    if (length === 0) return;
    const stream = borrow(length);
    let offset = 0;
    for (const bytes of withdrawals) {
      stream.set(bytes, offset);
      offset += bytes.length;
    }
    session.updatesSent += withdrawals.length;
    for (const { advert, messages } of bundles) {
      if (advert.source === to) continue;
      for (const { bytes, nextHopAt } of messages) {
        stream.set(bytes, offset);
        writeNextHop(stream, offset + nextHopAt, nextHopFor(to, advert));
        offset += bytes.length;
        session.updatesSent++;
      }
    }
    session.current!.sendUpdates(stream);
  }

  private encode(bundle: Bundle, hopLength: number): void {
    if (bundle.hopLength === hopLength) return;
    bundle.hopLength = hopLength;
    bundle.messages = encodeAnnouncements(bundle.advert.attributes, bundle.prefixes, this.asnSize, hopLength);
    bundle.length = bundle.messages.reduce((sum, { bytes }) => sum + bytes.length, 0);
  }

  private list(): Bundle[] {
    const bundles: Bundle[] = [];
    for (const first of this.byAttributes.values()) {
      for (let bundle: Bundle | undefined = first; bundle; bundle = bundle.next) bundles.push(bundle);
    }
    return bundles;
  }
}
