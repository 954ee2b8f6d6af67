// One family on one session: the routes that come in, and the next hop of those that go out.
import {
  type Address,
  type Ipv4,
  isIpv4,
  isLinkScoped,
  isLocalhost,
  type Prefix,
  UNSPECIFIED,
} from '../../../wire/address.ts';
import type { Attributes } from '../../../wire/bgp/attributes.ts';
import { type NextHopField, nextHopField, sameNextHopField } from '../../../wire/bgp/next-hop.ts';
import type { Offer } from '../../../wire/bgp/open.ts';
import { type Ipv6, ipv6Of } from '../../../wire/ipv6-address.ts';
import type { NeighborConfig } from '../config/config.ts';
import { PREFIX_LIMIT_PASSED } from '../events.ts';
import type { AddressFamily } from '../family.ts';
import type { Gateway } from '../rib/gateways.ts';
import type { Peer } from '../rib/path.ts';
import type { Advert } from '../updates/batch.ts';
import type { Session } from './session.ts';

/** RFC 4291 §2.5.5.2. */
function mapped(address: Ipv4): Ipv6 {
  return ipv6Of([0, 0, 0, 0, 0, 0xffff, address >>> 16, address & 0xffff]);
}

export class Exchange implements Peer {
  received = 0;
  accepted = 0;
  /** While the session is up, if both ends offered the family. */
  open = false;
  /** Whether the next hops that it sends are IPv6's: always for IPv6's routes, and by RFC 8950 for IPv4's. */
  sendsIpv6Hops = false;
  /** This router as a next hop, with its link-local address if the neighbour is on that link. */
  ownNextHop: NextHopField = UNSPECIFIED;
  /** Set while the session is kept down, or has been warned of, for bringing too many prefixes. */
  overLimit = false;

  constructor(
    readonly session: Session,
    readonly family: AddressFamily,
    public config: NeighborConfig,
  ) {}

  get routerId(): Ipv4 {
    return this.session.routerId;
  }

  get place(): number {
    return this.session.place;
  }

  /** Its Adj-RIB-Out. */
  get adverts(): [Prefix, Advert][] {
    return this.family.advertiser.advertsTo(this);
  }

  get advertCount(): number {
    return this.family.advertiser.advertCountTo(this);
  }

  start({ families, extendedNextHop }: Offer): void {
    const { version, advertiser } = this.family;
    this.open = families.includes(version);
    if (!this.open) return;
    this.sendsIpv6Hops = version === 6 || (extendedNextHop && this.session.offer.extendedNextHop);
    this.ownNextHop = this.findOwnNextHop();
    advertiser.add(this);
  }

  end(): void {
    if (!this.open) return;
    this.open = false;
    this.family.advertiser.remove(this);
    this.family.rib.withdrawAll(this);
  }

  /** A next hop of the other family than the session's may come or go while the session stays. */
  followAddresses(): void {
    if (!this.open) return;
    const before = this.ownNextHop;
    this.ownNextHop = this.findOwnNextHop();
    if (!sameNextHopField(before, this.ownNextHop)) this.family.advertiser.resend(this);
  }

  gatewayFor(nextHop: NextHopField): Gateway {
    const { gateway, link } = this.session;
    return nextHop === gateway.field ? gateway : this.family.gateways.of(nextHop, link);
  }

  withdraw(prefixes: readonly Prefix[]): void {
    for (const prefix of prefixes) this.family.rib.withdraw(this, prefix);
  }

  learn(prefixes: readonly Prefix[], attributes: Attributes, nextHop: NextHopField): void {
    if (prefixes.length === 0) return;
    const { rib, pool } = this.family;
    const gateway = this.gatewayFor(nextHop);
    const shared = pool.intern(attributes);
    for (const prefix of prefixes) rib.learn(this, prefix, shared, gateway);
    this.checkLimit();
  }

  /** RFC 4486 §4. */
  checkLimit(): void {
    const { maximumPrefix } = this.config;
    if (!maximumPrefix || !this.open) return;
    const { limit, force, warningOnly } = maximumPrefix;
    const wasOver = this.overLimit;
    this.overLimit = (force ? this.received : this.accepted) > limit;
    if (!this.overLimit || wasOver) return;
    if (warningOnly) this.family.kernel.emit(PREFIX_LIMIT_PASSED, { neighbor: this.config, limit });
    else this.session.suspend(maximumPrefix);
  }

  /** The session's own end or, as in FRR, an address of the right family from the device that has that end. */
  private findOwnNextHop(): NextHopField {
    const { localAddress, link, zone } = this.session;
    const { kernel, config } = this.family;
    if (!this.sendsIpv6Hops && isIpv4(localAddress)) return localAddress;
    const holder = zone ?? [kernel.loopback, ...kernel.interfaces].find((device) => device.has(localAddress));
    const serves = (address: Address): boolean => !isLocalhost(address) && !isLinkScoped(address);
    if (!this.sendsIpv6Hops)
      return holder?.addresses.map(({ address }) => address).find(serves) ?? config.routerId;
    const others = holder?.ipv6?.globals.map(({ address }) => address) ?? [];
    const global = (isIpv4(localAddress) ? others : [localAddress, ...others]).find(serves);
    const linkLocal = holder === link ? link?.ipv6?.linkLocal : undefined;
    return nextHopField(
      global ?? linkLocal ?? (isIpv4(localAddress) ? mapped(localAddress) : localAddress),
      linkLocal,
    );
  }
}
