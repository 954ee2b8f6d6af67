// The assert state machines for (S,G) and for (*,G), which have one shape (RFC 7761 §4.6.1 and §4.6.2).
import type { Scope, Timer } from '../../../sim/scope.ts';
import { type Nanos, SECOND } from '../../../sim/time.ts';
import type { Ipv4 } from '../../../wire/address.ts';
import { type AssertMetric, type AssertState, beats, INFINITE, isInfinite } from '../claims.ts';
import type { Link } from '../link.ts';
import { ASSERT_TIME, RATE_LIMIT } from '../timers.ts';

/** A winner speaks again this long before the losers would forget it. */
const OVERRIDE_MARGIN: Nanos = 3 * SECOND;

/** The tree that an election is about. */
export interface Contested {
  readonly source: Ipv4;
  readonly group: Ipv4;
  readonly isShared: boolean;
  couldAssert(link: Link): boolean;
  /** AssertTrackingDesired: whether it matters to this router who wins. */
  tracksAsserts(link: Link): boolean;
  /** my_assert_metric. */
  claimOn(link: Link): AssertMetric;
  lostAssert(link: Link, winner: Ipv4): void;
  changed(): void;
}

export class Election {
  state: AssertState = 'NoInfo';
  /** The other router, in the state Loser. */
  winner: AssertMetric | undefined = undefined;
  private readonly timer: Timer;
  /** When the winner last spoke. */
  private spokenAt: Nanos = -Infinity;
  /** Its claim to the shared tree named a source, so a rival may have taken it for that source's alone (§4.6.2). */
  private mayBeUnheard = false;

  constructor(
    private readonly tree: Contested,
    private readonly link: Link,
    private readonly scope: Scope,
  ) {
    this.timer = scope.timer('pim assert', () => {
      if (this.state === 'Winner') return this.win();
      this.reset();
      tree.changed();
    });
  }

  /** A cancel or a claim may have been lost. Then a router is wrong until the winner speaks again, or fails to. */
  isUnsettled(since: Nanos): boolean {
    if (this.state === 'Winner' && this.mayBeUnheard) return true;
    return this.state !== 'NoInfo' && this.spokenAt < since;
  }

  /** Another router forwards a packet of `source` onto the link. A winner speaks again, as its assert was lost. */
  hearData(source: Ipv4): void {
    const isDue = this.state === 'NoInfo' || this.scope.sim.now >= this.spokenAt + RATE_LIMIT;
    if (this.state !== 'Loser' && isDue && this.tree.couldAssert(this.link)) this.win(source);
  }

  hearClaim(theirs: AssertMetric): void {
    const { tree, link, winner } = this;
    const isForThisTree = theirs.rpt === tree.isShared;
    const isAcceptable = isForThisTree && beats(theirs, tree.claimOn(link));
    if (winner?.address === theirs.address) {
      if (isAcceptable) this.lose(theirs);
      else this.reset();
    } else if (winner) {
      if (isForThisTree && beats(theirs, winner)) this.lose(theirs);
    } else if (isAcceptable) {
      if (this.state === 'Winner' || tree.tracksAsserts(link)) this.lose(theirs);
    } else if (tree.couldAssert(link) && (isForThisTree || !tree.isShared)) {
      this.win();
    }
  }

  /** Follows the router's other state. True if that has ended the election. */
  review(): boolean {
    const { tree, link, winner } = this;
    const resigns = this.state === 'Winner' && !tree.couldAssert(link);
    // An AssertCancel (§4.6.4).
    if (resigns) this.send(tree.source, { ...INFINITE, rpt: true, address: link.address });
    const isOver = winner ? !tree.tracksAsserts(link) || beats(tree.claimOn(link), winner) : resigns;
    if (isOver) this.reset();
    return isOver;
  }

  /** A loser forgets the winner, so that data can start the election again. */
  reopen(): void {
    if (this.state === 'Loser') this.reset();
  }

  private reset(): void {
    this.state = 'NoInfo';
    this.winner = undefined;
    this.timer.stop();
  }

  private win(source = this.tree.source): void {
    const mine = this.tree.claimOn(this.link);
    if (isInfinite(mine)) return;
    this.state = 'Winner';
    this.mayBeUnheard = source !== this.tree.source;
    this.spokenAt = this.scope.sim.now;
    this.timer.restart(ASSERT_TIME - OVERRIDE_MARGIN);
    this.send(source, mine);
  }

  private lose(winner: AssertMetric): void {
    const isNews = this.winner?.address !== winner.address;
    this.state = 'Loser';
    this.winner = winner;
    this.spokenAt = this.scope.sim.now;
    this.timer.restart(ASSERT_TIME);
    if (isNews) this.tree.lostAssert(this.link, winner.address);
  }

  private send(source: Ipv4, { rpt = false, preference, metric }: AssertMetric): void {
    this.link.send({ type: 'assert', group: this.tree.group, source, rpt, preference, metric });
  }
}
