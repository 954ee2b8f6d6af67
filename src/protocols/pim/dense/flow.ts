// The (S,G) state of RFC 3973 §4.1: where one source's packets to one group come in, and where they go out.
import type { Scope, Timer } from '../../../sim/scope.ts';
import { type Nanos, SECOND } from '../../../sim/time.ts';
import { type Ipv4, UNSPECIFIED } from '../../../wire/address.ts';
import { FOREVER } from '../../../wire/pim/messages.ts';
import { AssertElection } from './assert.ts';
import { Downstream } from './downstream.ts';
import type { FlowAt } from '../events.ts';
import type { Link } from '../link.ts';
import { Refresher } from './refresh.ts';
import { findReversePath, type ReversePath } from '../rpf.ts';
import type { BranchStatus, ModeOwner } from '../mode.ts';
import { SOURCE_LIFETIME, wholeSeconds } from '../timers.ts';
import { Upstream } from './upstream.ts';

/** Time enough for a prune or a join to arrive. */
const REQUEST_TRAVELS: Nanos = SECOND;

/** The state of a flow on one link. */
interface Branch {
  readonly scope: Scope;
  readonly downstream: Downstream;
  readonly election: AssertElection;
}

export class Flow {
  path: ReversePath | undefined;
  readonly branches = new Map<Link, Branch>();
  readonly upstream: Upstream;
  readonly refresher: Refresher;
  /** olist(S,G), kept ready for each packet. */
  outgoing: readonly Link[] = [];
  /** Of those that came in by the right interface: how many, and when the last came, with what TTL. */
  packets = 0;
  dataAt: Nanos = -Infinity;
  ttl = 0;
  private keepUntil: Nanos = 0;
  private requestedAt: Nanos = -Infinity;
  private readonly updating: Timer;
  private readonly expiry: Timer;

  /** It closes its scope once nothing has been heard of the source for long. */
  constructor(
    readonly router: ModeOwner,
    readonly scope: Scope,
    readonly source: Ipv4,
    readonly group: Ipv4,
  ) {
    this.updating = scope.timer('pim update', () => this.update());
    this.expiry = scope.after('pim source lifetime', SOURCE_LIFETIME, () => this.expire());
    this.path = findReversePath(router.kernel, router.links, source);
    this.upstream = new Upstream(this);
    this.refresher = new Refresher(this);
    this.reroute();
  }

  /** Whether the source is on one of the router's own links. */
  get isFirstHop(): boolean {
    return this.path?.neighbor === UNSPECIFIED;
  }

  get pending(): string | undefined {
    if (this.updating.running || this.scope.sim.now < this.requestedAt + REQUEST_TRAVELS)
      return 'is changing';
    const pruning = [...this.branches.values()].some(({ downstream }) => downstream.state === 'PrunePending');
    return pruning ? 'is about to be pruned' : this.upstream.pending;
  }

  /** For a link other than the one towards the source (§4.1.3). */
  statusOf(link: Link): BranchStatus {
    const { downstream, election } = this.branches.get(link)!;
    if (election.state === 'Loser') return 'lost assert';
    if (link.members.get(this.group)?.wants(this.source)) return 'forwarding';
    if (link.neighbors.size === 0) return 'no members';
    return downstream.state === 'Pruned' ? 'pruned' : 'forwarding';
  }

  /** Follows a change in the router's links, neighbours or unicast routes. */
  reroute(): void {
    const { kernel, links } = this.router;
    for (const [link, { scope }] of this.branches) {
      if (link.scope.open) continue;
      scope.close();
      this.branches.delete(link);
    }
    for (const link of links.values()) if (!this.branches.has(link)) this.addBranch(link);
    const before = this.path?.link;
    this.path = findReversePath(kernel, links, this.source);
    for (const [link, { downstream, election }] of this.branches) {
      const flipped = (link === before) !== (link === this.path?.link);
      if (flipped) downstream.restore('it now leads to the source');
      election.routeChanged(flipped);
    }
    this.update();
  }

  /** Works out where the packets go, and tells the upstream machine. */
  update(): void {
    const { path } = this;
    this.updating.stop();
    const links = path ? [...this.branches.keys()] : [];
    this.outgoing = links.filter((link) => link !== path?.link && this.statusOf(link) === 'forwarding');
    const winner = path && !this.isFirstHop ? this.branches.get(path.link)!.election.winner : undefined;
    this.upstream.update(
      path?.link,
      winner?.address ?? path?.neighbor ?? UNSPECIFIED,
      this.outgoing.length > 0,
    );
  }

  /** For the state machines, so that none is entered again in the middle of a transition. */
  updateSoon(): void {
    this.updating.start(0);
  }

  keepFor(time: Nanos): void {
    this.keepUntil = Math.max(this.keepUntil, this.scope.sim.now + time);
  }

  /** Sends a prune, a join or a graft, meant for the neighbour `to`. */
  request(link: Link, kind: 'prune' | 'join' | 'graft', to: Ipv4, holdFor: Nanos = 0): void {
    const { source, group } = this;
    const listed = [{ address: source, flags: 0 }];
    const groups = [
      kind === 'prune' ? { group, joins: [], prunes: listed } : { group, joins: listed, prunes: [] },
    ];
    const body = { upstreamNeighbor: to, holdTime: Math.min(FOREVER, wholeSeconds(holdFor)), groups };
    if (link.neighbors.has(to)) this.requestedAt = this.scope.sim.now;
    if (kind === 'graft') link.send({ type: 'graft', ...body }, to);
    else link.send({ type: 'joinPrune', ...body });
  }

  at(link: Link): FlowAt {
    return { source: this.source, group: this.group, dev: link.name };
  }

  private addBranch(link: Link): void {
    const scope = this.scope.child();
    const election = new AssertElection(this, link, scope);
    this.branches.set(link, { scope, election, downstream: new Downstream(this, link, scope) });
  }

  private expire(): void {
    const remaining = Math.max(this.keepUntil, this.dataAt + SOURCE_LIFETIME) - this.scope.sim.now;
    if (remaining > 0) this.expiry.restart(remaining);
    else this.scope.close();
  }
}
