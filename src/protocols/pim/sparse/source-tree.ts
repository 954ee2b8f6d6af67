// The (S,G) and (S,G,rpt) state: one source's own tree, and its place on the shared one (RFC 7761 §4.1.3, §4.1.4).
import type { Scope, Timer } from '../../../sim/scope.ts';
import type { Nanos } from '../../../sim/time.ts';
import { type Ipv4, UNSPECIFIED } from '../../../wire/address.ts';
import { TREE } from '../../../wire/pim/messages.ts';
import { type AssertMetric, beats } from '../claims.ts';
import { ON_SOURCE_TREE } from '../events.ts';
import type { Link } from '../link.ts';
import { findReversePath } from '../rpf.ts';
import { Entry, type EntryOwner } from './entry.ts';
import { Registrar } from './register.ts';
import { RptUpstream } from './rpt-upstream.ts';
import type { SharedTree } from './shared-tree.ts';
import { isSameTarget, type Target } from './upstream.ts';

export class SourceTree extends Entry {
  readonly isShared = false;
  /** Set once its packets come by its own tree. From then on, those from the shared tree are dropped. */
  sptBit = false;
  /** Where the packets that come by the shared tree go. */
  sharedOutgoing: readonly Link[] = [];
  /** Whether inherited_olist(S,G) has any link, even the incoming one. */
  isWanted = false;
  ttl = 0;
  readonly registrar: Registrar;
  readonly rpt: RptUpstream;
  /** The KeepaliveTimer runs until then. Packets move only this, and leave the timer to catch up. */
  aliveUntil: Nanos = 0;
  private readonly keepalive: Timer;

  constructor(
    owner: EntryOwner,
    scope: Scope,
    source: Ipv4,
    readonly shared: SharedTree,
  ) {
    super(owner, scope, source);
    this.registrar = new Registrar(this);
    this.rpt = new RptUpstream(this);
    this.keepalive = scope.timer('pim keepalive', () => {
      if (this.aliveUntil > scope.sim.now) this.keepalive.restart(this.aliveUntil - scope.sim.now);
      else this.changed();
    });
    this.reroute();
  }

  get isAlive(): boolean {
    return this.keepalive.running;
  }

  /** DirectlyConnected(S). */
  get isFirstHop(): boolean {
    return this.path?.neighbor === UNSPECIFIED;
  }

  /** JoinDesired(S,G). */
  get isDesired(): boolean {
    const counts = (link: Link): boolean => this.isImmediate(link) || (this.isAlive && this.inherits(link));
    return this.linksWhere(counts).length > 0;
  }

  /** Whether inherited_olist(S,G,rpt) has any link. */
  get isWantedFromShared(): boolean {
    return this.linksWhere((link) => this.inheritsShared(link)).length > 0;
  }

  /** Whether the next packet is expected by its own tree. */
  get usesOwnTree(): boolean {
    return this.sptBit || this.isFirstHop || (this.upstream.state === 'Joined' && !this.isWantedFromShared);
  }

  /** RPF'(S,G,rpt). */
  get sharedTarget(): Target | undefined {
    const link = this.shared.path?.link;
    const winner = link && this.winnerOn(link);
    return winner ? { link, neighbor: winner.address } : this.shared.target;
  }

  override get isIdle(): boolean {
    const isNamed = (link: Link): boolean => link.members.get(this.group)?.sources.has(this.source) ?? false;
    return super.isIdle && !this.isAlive && !this.rpt.isOverriding && this.linksWhere(isNamed).length === 0;
  }

  override pending(since: Nanos): string | undefined {
    if (this.rpt.isOverriding) return 'is about to override a prune';
    return this.registrar.isUnsettled(since) ? 'awaits a register-stop' : super.pending(since);
  }

  /** Starts the KeepaliveTimer again. True if it was not running, so that the group must be updated. */
  keepAlive(time = this.router.config.keepAlive): boolean {
    this.aliveUntil = this.scope.sim.now + time;
    if (this.keepalive.running) return false;
    this.keepalive.restart(time);
    return true;
  }

  reroute(): void {
    const { kernel, links } = this.router;
    this.setPath(findReversePath(kernel, links, this.source));
  }

  update(): void {
    const { isDesired } = this;
    if (!isDesired) this.sptBit = false;
    const inherited = this.linksWhere((link) => this.inherits(link));
    this.isWanted = inherited.length > 0;
    this.outgoing = inherited.filter((link) => link !== this.path?.link);
    this.sharedOutgoing = this.linksWhere(
      (link) => link !== this.shared.path?.link && this.inheritsShared(link),
    );
    this.followDesire(isDesired);
    this.registrar.update();
  }

  /** Update_SPTbit, for a packet that has come by the way to the source (§4.2.2). True if it sets the bit. */
  noteArrival(link: Link): boolean {
    if (this.sptBit || this.upstream.state !== 'Joined') return false;
    const { target, shared } = this;
    const cannotBeShared =
      this.isFirstHop ||
      link !== shared.path?.link ||
      !this.isWantedFromShared ||
      (target !== undefined && isSameTarget(target, shared.target)) ||
      this.winnerOn(link) !== undefined;
    if (cannotBeShared) this.setSptBit(link);
    return cannotBeShared;
  }

  hasMembers(link: Link): boolean {
    return link.members.get(this.group)?.sources.get(this.source)?.expiry.running ?? false;
  }

  isPrunedOn(link: Link): boolean {
    return this.branches.get(link)?.rptPrune.state === 'Pruned';
  }

  /** Whether hosts there want this source as one of all: pim_include(*,G) less pim_exclude(S,G). */
  includesAsAny(link: Link): boolean {
    return this.shared.includes(link) && link.members.get(this.group)!.wants(this.source);
  }

  /**
   * Beyond the RFC, a winner on its way to the RP also serves the hosts that want any source. If it gave up when the
   * RP pruned, the loser would have the RP join again across the same link, without end.
   */
  override includes(link: Link): boolean {
    const standsIn = link === this.shared.path?.link && this.hasWon(link) && this.shared.hasMembers(link);
    return super.includes(link) || (standsIn && link.members.get(this.group)!.wants(this.source));
  }

  override hasLost(link: Link): boolean {
    return super.hasLost(link) && (!this.path || beats(this.winnerOn(link)!, this.ownClaim(link)));
  }

  override lostAssert(link: Link, winner: Ipv4): void {
    super.lostAssert(link, winner);
    if (link === this.path?.link && this.upstream.state === 'Joined' && !this.sptBit) this.setSptBit(link);
  }

  /** Whether the link is in inherited_olist(S,G,rpt). */
  inheritsShared(link: Link): boolean {
    const isIncoming = link === this.shared.path?.link || (this.sptBit && link === this.path?.link);
    return this.isOnSharedTree(link) && (isIncoming || !this.winnerOn(link));
  }

  /** Whether the link is in inherited_olist(S,G). */
  inherits(link: Link): boolean {
    return (this.inheritsShared(link) || this.isJoinedOn(link) || this.includes(link)) && !this.hasLost(link);
  }

  couldAssert(link: Link): boolean {
    const isRooted = this.sptBit && this.path !== undefined && this.path.link !== link;
    return isRooted && (this.isOnSharedTree(link) || this.isJoinedOn(link) || this.includes(link));
  }

  tracksAsserts(link: Link): boolean {
    const { shared } = this;
    return (
      this.isOnSharedTree(link) ||
      this.isJoinedOn(link) ||
      (this.hasMembers(link) && link.isDr) ||
      (link === this.path?.link && this.isDesired) ||
      (link === shared.path?.link && shared.isDesired && !this.sptBit)
    );
  }

  claimOn(link: Link): AssertMetric {
    return this.couldAssert(link) ? this.ownClaim(link) : this.shared.claimOn(link);
  }

  protected request(to: Target, kind: 'join' | 'prune'): void {
    const own = [{ address: this.source, flags: TREE.source }];
    if (kind === 'join') this.send(to, own, []);
    else this.send(to, [], own);
  }

  /** Whether the shared tree takes this source there, whatever the source's own asserts say. */
  private isOnSharedTree(link: Link): boolean {
    const { shared } = this;
    const isJoined = shared.isJoinedOn(link) && !this.isPrunedOn(link);
    return (isJoined || this.includesAsAny(link)) && !shared.hasLost(link);
  }

  private ownClaim({ address }: Link): AssertMetric {
    const { preference, metric } = this.path!;
    return { rpt: false, preference, metric, address };
  }

  private setSptBit(link: Link): void {
    this.sptBit = true;
    this.router.kernel.emit(ON_SOURCE_TREE, this.at(link));
  }
}
