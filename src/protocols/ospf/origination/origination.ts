// Keeps a router's own LSAs in line with what it has to say (RFC 2328 §12.4, §13.4).
import type { Timer } from '../../../sim/scope.ts';
import type { Nanos } from '../../../sim/time.ts';
import type { LsaDraft } from '../../../wire/ospf/lsa.ts';
import {
  INITIAL_SEQUENCE,
  LS_REFRESH_TIME,
  MAX_SEQUENCE,
  MIN_LS_INTERVAL,
  ORIGINATION_THROTTLE,
  RXMT_INTERVAL,
} from '../constants.ts';
import { type Database, ownKeyOf } from '../flooding/database.ts';
import { Entry } from '../flooding/entry.ts';
import { externalLsas, nssaLsas, redistributed } from './external-lsas.ts';
import { summaryLsas } from './summary-lsas.ts';
import { flush, publish } from '../flooding/flooding.ts';
import type { Router } from '../router.ts';
import { Throttle } from '../throttle.ts';

/** A restarted router meets its old router-LSA once in each area. This many in a row are another router's. */
const RIVAL_EVIDENCE = 4;
const RIVAL_WINDOW: Nanos = 6 * MIN_LS_INTERVAL;

export class Origination {
  private readonly throttle: Throttle;
  /** Runs while MinLSInterval holds a change back. */
  private readonly hold: Timer;
  private readonly refresh: Timer;

  private overruled = { times: 0, at: -Infinity };

  constructor(private readonly router: Router) {
    const { scope } = router;
    this.throttle = new Throttle(scope, 'ospf origination', ORIGINATION_THROTTLE, () => this.originate());
    this.hold = scope.timer('ospf MinLSInterval', () => this.originate());
    this.refresh = scope.timer('ospf refresh', () => this.originate());
  }

  get pending(): boolean {
    return this.throttle.pending || this.hold.running;
  }

  /** Whether another router is using this one's ID. */
  get contested(): boolean {
    return this.overruled.times >= RIVAL_EVIDENCE && this.router.now - this.overruled.at < RIVAL_WINDOW;
  }

  request(): void {
    this.throttle.request();
  }

  /** A neighbour has sent a newer instance of an LSA in this router's name, to be overtaken or flushed. */
  heardOwn({ lsa, source }: Entry): void {
    const { kernel, events, now, id } = this.router;
    this.request();
    if (lsa.body.kind !== 'router') return;
    if (!this.contested) kernel.emit(events.ownLsaHeard, lsa);
    if (source !== 'flooding') return;
    const times = now - this.overruled.at < RIVAL_WINDOW ? this.overruled.times + 1 : 1;
    this.overruled = { times, at: now };
    if (times === RIVAL_EVIDENCE) kernel.emit(events.duplicateRouterId, id);
  }

  withdrawAll(): void {
    for (const database of this.router.databases) this.reconcile(database, []);
  }

  private originate(): void {
    const { router } = this;
    this.hold.stop();
    this.refresh.stop();
    const { lsas } = router.version;
    const imported = redistributed(router);
    for (const iface of router.interfaces) {
      if (iface.database) this.reconcile(iface.database, lsas.ofInterface!(iface));
    }
    for (const area of router.areas.values()) {
      const drafts = area.active
        ? [...lsas.ofLinks(router, area), ...summaryLsas(router, area), ...nssaLsas(router, area, imported)]
        : [];
      this.reconcile(area.database, drafts);
    }
    this.reconcile(router.externals, externalLsas(router, imported));
  }

  private reconcile(database: Database, drafts: readonly LsaDraft[]): void {
    const { router } = this;
    for (const draft of drafts) this.maintain(database, draft);
    if (database.own.size === 0) return;
    const wanted = new Set(drafts.map(ownKeyOf));
    for (const [key, { entry }] of database.own) {
      if (!wanted.has(key) && !entry.flushed) flush(router, database, entry);
    }
  }

  private maintain(database: Database, draft: LsaDraft): void {
    const { router } = this;
    const { now, id } = router;
    const key = ownKeyOf(draft);
    const own = database.own.get(key);
    const current = own?.entry;
    if (current && this.isUpToDate(current, draft))
      return this.wake(this.refresh, current.timeOfAge(LS_REFRESH_TIME));
    const allowedAt = (own?.originatedAt ?? -Infinity) + MIN_LS_INTERVAL;
    if (now < allowedAt) return this.wake(this.hold, allowedAt);
    if (current?.lsa.sequence === MAX_SEQUENCE) {
      // §12.1.6: the last number must be gone from every database before counting starts again.
      if (!current.flushed) flush(router, database, current);
      return this.wake(this.hold, now + RXMT_INTERVAL);
    }
    const entry = new Entry(
      router.version.codec.lsas.encode(draft, id, current ? current.lsa.sequence + 1 : INITIAL_SEQUENCE),
      0,
      now,
      'self',
    );
    database.own.set(key, { entry, originatedAt: now });

    router.kernel.emit(router.events.originated, entry.lsa);
    publish(database, entry, current);
    this.wake(this.refresh, entry.timeOfAge(LS_REFRESH_TIME));
  }

  private isUpToDate(entry: Entry, draft: LsaDraft): boolean {
    if (entry.source !== 'self' || entry.ageAt(this.router.now) >= LS_REFRESH_TIME) return false;
    return this.router.version.codec.lsas.says(entry.lsa, draft);
  }

  /** Makes the timer fire by `time` at the latest. */
  private wake(timer: Timer, time: Nanos): void {
    const delay = time - this.router.now;
    if (delay < timer.remaining) timer.restart(delay);
  }
}
