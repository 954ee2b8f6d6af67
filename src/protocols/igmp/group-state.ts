// What a router knows of one group on one interface (RFC 3376 §6). Version 2 is the case with no sources.
import type { Scope, Timer } from '../../sim/scope.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import type { SourceFilter } from '../../stack/source-filter.ts';
import { type Ipv4, UNSPECIFIED } from '../../wire/address.ts';
import { type GroupRecord, RECORD_TYPE } from '../../wire/igmp.ts';
import { ROBUSTNESS } from './settings.ts';

/** §8.8. */
export const LAST_MEMBER_QUERY_INTERVAL: Nanos = SECOND;
const LAST_MEMBER_QUERY_TIME: Nanos = ROBUSTNESS * LAST_MEMBER_QUERY_INTERVAL;

/** A wish for a group, or for one of its sources, which lasts while its timer runs. */
class Interest {
  readonly expiry: Timer;
  /** A member has left, and no other has yet answered. */
  checking = false;
  reportedAt: Nanos = 0;

  constructor(
    private readonly scope: Scope,
    expired: () => void,
  ) {
    this.expiry = scope.timer('igmp membership', expired);
  }

  renew(time: Nanos): void {
    this.checking = false;
    this.reportedAt = this.scope.sim.now;
    this.expiry.restart(time);
  }

  /** Gives the members a short time to speak up. False if there are none, or they have been asked already. */
  doubt(time: Nanos): boolean {
    if (this.checking || !this.expiry.running) return false;
    this.checking = true;
    this.expiry.restart(time);
    return true;
  }
}

export interface GroupOwner {
  readonly isQuerier: boolean;
  /** Asks whether any member is left: of the sources, or with none, of the group. */
  ask(group: Ipv4, sources: Ipv4[]): void;
  expired(state: GroupState, left: boolean): void;
}

export class GroupState {
  /** Its timer runs in the mode EXCLUDE. */
  readonly anySource: Interest;
  /** Those whose timers do not run are excluded. */
  readonly sources = new Map<Ipv4, Interest>();
  readonly createdAt: Nanos;
  reporter: Ipv4 = UNSPECIFIED;
  /** Until then a host of that version is there, and what it would not understand is ignored (§7.3.2). */
  readonly olderHostUntil = { v1: 0, v2: 0 };
  private readonly requery: Timer;

  constructor(
    private readonly router: GroupOwner,
    readonly scope: Scope,
    readonly group: Ipv4,
  ) {
    this.createdAt = scope.sim.now;
    this.anySource = new Interest(scope, () => this.expire(this.anySource));
    this.requery = scope.timer('igmp last member', () => this.askAgain());
  }

  /** What the members want, all together (§6.3). */
  get filter(): SourceFilter {
    const isInclude = !this.anySource.expiry.running;
    const sources = this.sourcesWhere(({ expiry }) => expiry.running === isInclude);
    return { mode: isInclude ? 'include' : 'exclude', sources };
  }

  /** That of its oldest host. */
  get version(): 1 | 2 | 3 {
    const { now } = this.scope.sim;
    if (now < this.olderHostUntil.v1) return 1;
    return now < this.olderHostUntil.v2 ? 2 : 3;
  }

  /** The time until nothing is wanted, if no report comes. */
  get remaining(): Nanos {
    return Math.max(0, ...this.interests.map(({ expiry }) => expiry.remaining));
  }

  /** Those that are in force. */
  get interests(): Interest[] {
    return [this.anySource, ...this.sources.values()].filter(({ expiry }) => expiry.running);
  }

  wants(source: Ipv4): boolean {
    return (this.sources.get(source) ?? this.anySource).expiry.running;
  }

  /** The tables of §6.4. `interval` is how long a report lasts. */
  hear({ type, sources }: GroupRecord, interval: Nanos): void {
    switch (type) {
      case RECORD_TYPE.isInclude:
      case RECORD_TYPE.allow:
        return this.include(sources, interval);
      case RECORD_TYPE.toInclude: {
        this.include(sources, interval);
        if (this.version === 1) return;
        this.check([...this.sources.keys()].filter((source) => !sources.includes(source)));
        return this.checkGroup();
      }
      case RECORD_TYPE.isExclude:
        return this.exclude(sources, interval, interval);
      case RECORD_TYPE.toExclude: {
        const excluded = this.version === 3 ? sources : [];
        this.exclude(excluded, this.anySource.expiry.remaining, interval);
        return this.check(excluded);
      }
      case RECORD_TYPE.block:
        if (this.version < 3) return;
        if (this.anySource.expiry.running) this.addMissing(sources, this.anySource.expiry.remaining);
        return this.check(sources);
    }
  }

  /** Another router has asked (§6.6.1). */
  hearQuery(sources: readonly Ipv4[], time: Nanos): void {
    if (sources.length === 0) this.anySource.doubt(time);
    for (const source of sources) this.sources.get(source)?.doubt(time);
  }

  private sourcesWhere(test: (interest: Interest) => boolean): Ipv4[] {
    return [...this.sources].filter(([, interest]) => test(interest)).map(([source]) => source);
  }

  private add(source: Ipv4): Interest {
    const interest: Interest = new Interest(this.scope, () => this.expire(interest));
    this.sources.set(source, interest);
    return interest;
  }

  private include(sources: readonly Ipv4[], interval: Nanos): void {
    for (const source of sources) (this.sources.get(source) ?? this.add(source)).renew(interval);
  }

  /** In the mode EXCLUDE another member may want a new source, so it is wanted for `time`. */
  private addMissing(sources: readonly Ipv4[], time: Nanos): void {
    for (const source of sources) {
      if (this.sources.has(source)) continue;
      const interest = this.add(source);
      if (this.anySource.expiry.running) interest.renew(time);
    }
  }

  private exclude(sources: readonly Ipv4[], time: Nanos, interval: Nanos): void {
    for (const [source, { expiry }] of this.sources) {
      if (sources.includes(source)) continue;
      expiry.stop();
      this.sources.delete(source);
    }
    this.addMissing(sources, time);
    if (this.sources.size === 0) this.requery.stop();
    this.anySource.renew(interval);
  }

  private checkGroup(): void {
    if (this.router.isQuerier && this.anySource.doubt(LAST_MEMBER_QUERY_TIME)) this.ask([]);
  }

  private check(sources: readonly Ipv4[]): void {
    if (!this.router.isQuerier) return;
    const doubted = sources.filter((source) => this.sources.get(source)?.doubt(LAST_MEMBER_QUERY_TIME));
    if (doubted.length > 0) this.ask(doubted);
  }

  private ask(sources: Ipv4[]): void {
    this.requery.restart(LAST_MEMBER_QUERY_INTERVAL);
    this.router.ask(this.group, sources);
  }

  private askAgain(): void {
    const isDoubted = ({ checking, expiry }: Interest): boolean => checking && expiry.running;
    const sources = this.sourcesWhere(isDoubted);
    if (isDoubted(this.anySource)) this.router.ask(this.group, []);
    if (sources.length > 0) this.router.ask(this.group, sources);
  }

  /** §6.5: the mode INCLUDE has no use for excluded sources. */
  private expire({ checking }: Interest): void {
    if (!this.anySource.expiry.running)
      for (const source of this.sourcesWhere(({ expiry }) => !expiry.running)) this.sources.delete(source);
    this.router.expired(this, checking);
  }
}
