// Finds an unnumbered neighbour: each end sends router advertisements, and calls the address that it hears.
import type { Timer } from '../../../sim/scope.ts';
import { type Nanos, SECOND } from '../../../sim/time.ts';
import type { Device } from '../../../stack/devices/device.ts';
import { type Address, type Ipv4, UNSPECIFIED } from '../../../wire/address.ts';
import { ALL_NODES, ALL_ROUTERS } from '../../../wire/ipv6-address.ts';
import type { RouterAdvertisement } from '../../../wire/ndp.ts';
import type { Session } from './session.ts';

/** FRR's, on an interface with such a neighbour. */
const INTERVAL: Nanos = 10 * SECOND;
/** How long a neighbour may take to be heard. */
export const SEARCH_TIME: Nanos = INTERVAL + 2 * SECOND;

/** It tells of the router, and offers hosts nothing. */
const BARE_ADVERTISEMENT: RouterAdvertisement = {
  hopLimit: 0,
  managed: false,
  other: false,
  preference: 'medium',
  lifetime: 0,
  reachableTime: 0,
  retransmitTime: 0,
  mtu: undefined,
  prefixes: [],
  routes: [],
  nameServers: [],
  searchLists: [],
};

/** The other address of a /31, or of a /30. */
function otherEndOf({ addresses }: Device): Ipv4 | undefined {
  const own = addresses.find(({ length }) => length === 30 || length === 31);
  return own && (own.address ^ (own.length === 31 ? 1 : 3)) >>> 0;
}

export class Finder {
  private advertiser: Address = UNSPECIFIED;
  private readonly timer: Timer;

  constructor(private readonly session: Session) {
    this.timer = session.speaker.scope.after('bgp discovery', 0, () => this.search());
  }

  /** A router on its interface has this address. */
  heard(from: Address): void {
    if (this.session.current) return;
    this.advertiser = from;
    this.report();
  }

  /** Its interface has changed. */
  restart(): void {
    this.timer.restart(0);
  }

  advertise(): void {
    const { iface, config } = this.session;
    const { linkLocal, neighbors } = iface?.ipv6 ?? {};
    if (iface?.up && linkLocal && config.advertises)
      neighbors!.transmit(
        { kind: 'routerAdvertisement', mac: iface.mac, ...BARE_ADVERTISEMENT },
        linkLocal,
        ALL_NODES,
      );
  }

  close(): void {
    this.timer.stop();
  }

  private report(): void {
    const { iface, config } = this.session;
    const numbered = iface && config.unnumbered !== 'v6only' ? otherEndOf(iface) : undefined;
    this.session.found(numbered ?? this.advertiser);
  }

  private search(): void {
    const { iface, current } = this.session;
    this.timer.restart(INTERVAL);
    if (current) return;
    this.report();
    this.advertise();
    const { linkLocal, neighbors } = iface?.ipv6 ?? {};
    if (iface?.up && linkLocal && this.session.config.address === UNSPECIFIED)
      neighbors!.transmit({ kind: 'routerSolicitation', mac: iface.mac }, linkLocal, ALL_ROUTERS);
  }
}
