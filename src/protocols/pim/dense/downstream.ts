// The Downstream(S,G,I) state machine (RFC 3973 §4.4.2): whether the routers on a link want a source.
import type { Scope, Timer } from '../../../sim/scope.ts';
import type { Nanos } from '../../../sim/time.ts';
import { BRANCH_PRUNED, BRANCH_RESTORED } from '../events.ts';
import type { Flow } from './flow.ts';
import type { Link } from '../link.ts';

type DownstreamState = 'NoInfo' | 'PrunePending' | 'Pruned';

export class Downstream {
  state: DownstreamState = 'NoInfo';
  readonly expiry: Timer;
  private readonly prunePending: Timer;
  /** The longest that a prune now in force has asked for. */
  private holdTime: Nanos = 0;

  constructor(
    private readonly flow: Flow,
    private readonly link: Link,
    scope: Scope,
  ) {
    this.expiry = scope.timer('pim prune', () => this.restore('the prune ran out'));
    this.prunePending = scope.timer('pim prune pending', () => {
      // A PruneEcho gives a router whose join was lost a second chance.
      flow.request(link, 'prune', link.address, this.holdTime);
      this.cut();
    });
  }

  hearPrune(holdTime: Nanos): void {
    const first = this.state === 'NoInfo';
    this.holdTime = first ? holdTime : Math.max(this.holdTime, holdTime);
    if (first || holdTime > this.expiry.remaining) this.holdFor(holdTime);
    if (!first) return;
    if (this.link.neighbors.size <= 1) return this.cut();
    const { override, propagation } = this.link.lanDelays;
    this.state = 'PrunePending';
    this.prunePending.restart(override + propagation);
  }

  /** A state refresh has gone out on the link. */
  renew(): void {
    if (this.state === 'Pruned' && this.link.refreshCapable) this.holdFor(this.holdTime);
  }

  restore(cause: string): void {
    const { flow, state } = this;
    this.state = 'NoInfo';
    this.prunePending.stop();
    this.expiry.stop();
    if (state !== 'Pruned') return;
    flow.router.kernel.emit(BRANCH_RESTORED, { ...flow.at(this.link), cause });
    flow.updateSoon();
  }

  private holdFor(time: Nanos): void {
    if (time === Infinity) return this.expiry.stop();
    this.expiry.restart(time);
    this.flow.keepFor(time);
  }

  private cut(): void {
    this.state = 'Pruned';
    this.flow.router.kernel.emit(BRANCH_PRUNED, this.flow.at(this.link));
    this.flow.updateSoon();
  }
}
