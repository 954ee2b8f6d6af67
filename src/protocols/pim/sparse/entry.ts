// What the (*,G) and the (S,G) state of RFC 7761 §4.1 have in common: a way to a root, and branches from it.
import type { Scope } from '../../../sim/scope.ts';
import type { Nanos } from '../../../sim/time.ts';
import type { Ipv4 } from '../../../wire/address.ts';
import { FOREVER, type ListedSource } from '../../../wire/pim/messages.ts';
import type { AssertMetric } from '../claims.ts';
import { ASSERT_LOST, type FlowAt, UPSTREAM_CHANGED } from '../events.ts';
import type { Link } from '../link.ts';
import type { ModeOwner } from '../mode.ts';
import type { ReversePath } from '../rpf.ts';
import { HOLD_TIME_FACTOR, wholeSeconds } from '../timers.ts';
import { type Contested, Election } from './assert.ts';
import { Joined, Pruned } from './downstream.ts';
import { type Target, Upstream } from './upstream.ts';

export interface EntryOwner {
  readonly router: ModeOwner;
  readonly address: Ipv4;
  /** Works out all of the group's state again. */
  update(): void;
  /** It has sent a message, which is yet to arrive. */
  spoke(): void;
}

/** An entry's state on one link. */
interface Branch {
  readonly scope: Scope;
  readonly join: Joined;
  /** Only a source's entry uses it. */
  readonly rptPrune: Pruned;
  readonly election: Election;
}

export abstract class Entry implements Contested {
  abstract readonly isShared: boolean;
  readonly router: ModeOwner;
  readonly group: Ipv4;
  readonly createdAt: Nanos;
  /** Towards the RP, or the source. */
  path: ReversePath | undefined = undefined;
  /** Only for the links that something has been heard on. */
  readonly branches = new Map<Link, Branch>();
  readonly upstream: Upstream;
  /** Where the packets that come by this tree go, kept ready for each of them. */
  outgoing: readonly Link[] = [];
  packets = 0;
  /** The next hop at the last update, whatever the asserts said. */
  private nextHop: Ipv4 | undefined = undefined;

  /** `source` is UNSPECIFIED in (*,G). */
  constructor(
    private readonly owner: EntryOwner,
    readonly scope: Scope,
    readonly source: Ipv4,
  ) {
    this.router = owner.router;
    this.group = owner.address;
    this.createdAt = scope.sim.now;
    this.upstream = new Upstream(this.router, scope, (to, kind) => this.request(to, kind));
  }

  abstract couldAssert(link: Link): boolean;
  abstract tracksAsserts(link: Link): boolean;
  abstract claimOn(link: Link): AssertMetric;
  /** Whether hosts on the link have asked for this tree: local_receiver_include. */
  abstract hasMembers(link: Link): boolean;
  /** Sends a join or a prune of this tree. */
  protected abstract request(to: Target, kind: 'join' | 'prune'): void;

  /** RPF': the assert winner, or else the next hop if that is a PIM neighbour (§4.1.6). */
  get target(): Target | undefined {
    if (!this.path) return undefined;
    const { link } = this.path;
    const neighbor = this.winnerOn(link)?.address ?? this.path.neighbor;
    return link.neighbors.has(neighbor) ? { link, neighbor } : undefined;
  }

  get isIdle(): boolean {
    const isBare = ({ join, rptPrune, election }: Branch): boolean =>
      join.state === 'NoInfo' && rptPrune.state === 'NoInfo' && election.state === 'NoInfo';
    const hasMembers = this.linksWhere((link) => this.hasMembers(link)).length > 0;
    return !hasMembers && [...this.branches.values()].every(isBare);
  }

  pending(since: Nanos): string | undefined {
    if (this.upstream.isUnsettled(since)) return 'has a join to send';
    for (const [{ name }, { join, rptPrune, election }] of this.branches) {
      if (join.isUnsettled(since) || rptPrune.isUnsettled(since))
        return `awaits a join or a prune on ${name}`;
      if (election.isUnsettled(since)) return `awaits an assert on ${name}`;
    }
    return undefined;
  }

  branch(link: Link): Branch {
    return this.branches.get(link) ?? this.addBranch(link);
  }

  isJoinedOn(link: Link): boolean {
    return this.branches.get(link)?.join.active ?? false;
  }

  /** The other router that has won the assert there. */
  winnerOn(link: Link): AssertMetric | undefined {
    return this.branches.get(link)?.election.winner;
  }

  /** Whether this router serves the hosts of the link: as its DR, or as the assert's winner. */
  serves(link: Link): boolean {
    return this.hasWon(link) || (link.isDr && !this.hasLost(link));
  }

  hasWon(link: Link): boolean {
    return this.branches.get(link)?.election.state === 'Winner';
  }

  /** pim_include. */
  includes(link: Link): boolean {
    return this.hasMembers(link) && this.serves(link);
  }

  /** lost_assert. */
  hasLost(link: Link): boolean {
    return link !== this.path?.link && this.winnerOn(link) !== undefined;
  }

  /** Whether the link is in immediate_olist. */
  isImmediate(link: Link): boolean {
    return (this.isJoinedOn(link) || this.includes(link)) && !this.hasLost(link);
  }

  linksWhere(test: (link: Link) => boolean): Link[] {
    return [...this.router.links.values()].filter(test);
  }

  /** True if an election has ended, which may end others. */
  reviewElections(): boolean {
    return [...this.branches.values()].filter(({ election }) => election.review()).length > 0;
  }

  neighborChanged(link: Link, neighbor: Ipv4): void {
    if (this.winnerOn(link)?.address === neighbor) this.branch(link).election.reopen();
    if (link.neighbors.has(neighbor)) this.upstream.remind({ link, neighbor });
  }

  lostAssert(link: Link, winner: Ipv4): void {
    if (link !== this.path?.link) this.router.kernel.emit(ASSERT_LOST, { ...this.at(link), winner });
  }

  changed(): void {
    this.owner.update();
  }

  at(link: Link): FlowAt {
    return { source: this.source, group: this.group, dev: link.name };
  }

  send({ link, neighbor }: Target, joins: ListedSource[], prunes: ListedSource[]): void {
    const holdTime = Math.min(FOREVER - 1, wholeSeconds(HOLD_TIME_FACTOR * this.router.config.joinInterval));
    const groups = [{ group: this.group, joins, prunes }];
    link.send({ type: 'joinPrune', upstreamNeighbor: neighbor, holdTime, groups });
    this.owner.spoke();
  }

  protected setPath(path: ReversePath | undefined): void {
    if (this.path && this.path.link !== path?.link) this.branches.get(this.path.link)?.election.reopen();
    this.path = path;
    for (const [link, { scope }] of this.branches) {
      if (link.scope.open) continue;
      scope.close();
      this.branches.delete(link);
    }
  }

  protected followDesire(desired: boolean): void {
    const { upstream, target } = this;
    const before = upstream.state;
    const byAssert = this.nextHop === this.path?.neighbor && upstream.target?.link === target?.link;
    this.nextHop = this.path?.neighbor;
    upstream.update(desired, target, byAssert);
    if (upstream.state === before || !target) return;
    const { link, neighbor } = target;
    this.router.kernel.emit(UPSTREAM_CHANGED, { ...this.at(link), state: upstream.state, neighbor });
  }

  private addBranch(link: Link): Branch {
    const scope = this.scope.child();
    const changed = (): void => this.changed();
    const branch: Branch = {
      scope,
      join: new Joined(scope, link, changed, () => this.request({ link, neighbor: link.address }, 'prune')),
      rptPrune: new Pruned(scope, link, changed),
      election: new Election(this, link, scope),
    };
    this.branches.set(link, branch);
    return branch;
  }
}
