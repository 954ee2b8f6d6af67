// The link-state database (RFC 2328 §12.2), and how LSAs age in it (§14).
import type { Timer } from '../../../sim/scope.ts';
import type { Nanos } from '../../../sim/time.ts';
import { type Lsa, type LsaName, sameContent } from '../../../wire/ospf/lsa.ts';
import { MAX_AGE, RXMT_INTERVAL } from '../constants.ts';
import type { Entry } from './entry.ts';
import { flush } from './flooding.ts';
import type { OspfInterface } from '../neighbors/interface.ts';
import type { Router } from '../router.ts';

interface OwnLsa {
  readonly entry: Entry;
  /** When the router last originated an instance of it. */
  readonly originatedAt: Nanos;
}

/** Among one router's LSAs a number will do, which is quicker to make and to find than a key. */
export function ownKeyOf({ type, id }: Pick<LsaName, 'type' | 'id'>): number {
  return type * 2 ** 32 + id;
}

/** The LSAs of one flooding scope: a link's, an area's, or the AS-external-LSAs. */
export class Database {
  readonly entries = new Map<string, Entry>();
  /** Those that it floods over. */
  interfaces: readonly OspfInterface[];
  /** The LSAs in this router's name, by `ownKeyOf`. */
  readonly own = new Map<number, OwnLsa>();
  private readonly flushed = new Set<Entry>();
  private nextExpiry: Nanos = Infinity;
  private readonly expiry: Timer;
  private readonly removal: Timer;

  constructor(
    private readonly router: Router,
    private readonly link?: OspfInterface,
  ) {
    this.interfaces = link ? [link] : [];
    this.expiry = router.scope.timer('ospf ageing', () => this.expire());
    this.removal = router.scope.timer('ospf MaxAge removal', () => this.removeFlushed());
  }

  /** The LSAs that routes may be calculated from. */
  live(): Lsa[] {
    const lsas: Lsa[] = [];
    for (const entry of this.entries.values()) if (!entry.flushed) lsas.push(entry.lsa);
    return lsas;
  }

  /** The LSAs in this router's name, flushed or not. */
  ownLsas(): Lsa[] {
    return Array.from(this.own.values(), ({ entry }) => entry.lsa);
  }

  /** §13.2. A mere refresh causes no calculation. */
  install(entry: Entry, old: Entry | undefined): void {
    const { lsa } = entry;
    if (old) {
      this.flushed.delete(old);
      for (const iface of this.interfaces) {
        for (const neighbor of iface.neighbors) neighbor.retransmissions.delete(old);
      }
      this.router.slots.release(old);
    }
    this.router.slots.assign(entry);
    this.entries.set(lsa.key, entry);
    this.router.lastInstalledAt = entry.installedAt;
    if (lsa.router === this.router.id) {
      const key = ownKeyOf(lsa);
      this.own.set(key, { entry, originatedAt: this.own.get(key)?.originatedAt ?? -Infinity });
    }
    if (entry.flushed) {
      this.flushed.add(entry);
      this.removal.start(RXMT_INTERVAL);
    } else {
      this.watchExpiry(entry);
    }
    const wasLive = old !== undefined && !old.flushed;
    const same = entry.flushed ? !wasLive : wasLive && sameContent(old.lsa, lsa);
    if (same) return;
    this.router.calculation.request();
    // A Designated Router passes on what its neighbours' link-LSAs say.
    if (this.link?.state === 'DR') this.router.origination.request();
  }

  private watchExpiry(entry: Entry): void {
    const time = entry.timeOfAge(MAX_AGE);
    if (time >= this.nextExpiry) return;
    this.nextExpiry = time;
    this.expiry.restart(time - this.router.now);
  }

  private expire(): void {
    this.nextExpiry = Infinity;
    for (const entry of this.entries.values()) {
      if (entry.flushed) continue;
      if (entry.ageAt(this.router.now) === MAX_AGE) flush(this.router, this, entry);
      else this.watchExpiry(entry);
    }
  }

  private removeFlushed(): void {
    const neighbors = this.interfaces.flatMap((iface) => iface.neighbors);
    for (const entry of this.router.exchanging ? [] : this.flushed) {
      if (neighbors.some((neighbor) => neighbor.retransmissions.has(entry))) continue;
      this.flushed.delete(entry);
      this.router.slots.release(entry);
      this.entries.delete(entry.lsa.key);
      if (entry.lsa.router === this.router.id) this.own.delete(ownKeyOf(entry.lsa));
    }
    if (this.flushed.size > 0) this.removal.start(RXMT_INTERVAL);
  }
}
