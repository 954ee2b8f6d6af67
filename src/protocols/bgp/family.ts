// What a speaker keeps for each family: the RIB, its own routes, and what the neighbours were told.
import type { Scope } from '../../sim/scope.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { type Family, formatPrefix } from '../../wire/address.ts';
import type { FamilyConfig } from './config/config.ts';
import type { AttributePool } from './rib/attribute-pool.ts';
import { decisionOf, type DecisionStep } from './rib/decision.ts';
import type { Gateways } from './rib/gateways.ts';
import { Origins } from './rib/origins.ts';
import type { Peer } from './rib/path.ts';
import { Rib } from './rib/rib.ts';
import type { Speaker } from './speaker.ts';
import { Advertiser } from './updates/advertiser.ts';

/** So many changes of one prefix's best path are more than the search for it explains. */
const FLAPPING = 20;

export class AddressFamily {
  readonly kernel: Kernel;
  readonly scope: Scope;
  readonly pool: AttributePool;
  readonly gateways: Gateways;
  readonly rib = new Rib(this);
  readonly advertiser: Advertiser;
  readonly origins: Origins;
  config!: FamilyConfig;
  decision!: readonly DecisionStep[];

  constructor(
    readonly speaker: Speaker,
    readonly version: Family,
  ) {
    ({ kernel: this.kernel, scope: this.scope, pool: this.pool, gateways: this.gateways } = speaker);
    this.configure();
    this.advertiser = new Advertiser(this);
    this.origins = new Origins(this);
    this.origins.configure();
  }

  get pending(): string | undefined {
    const { lastChanged } = this.rib;
    if (this.advertiser.pending) {
      if (lastChanged === undefined) return 'BGP updates are waiting to be sent';
      const prefix = formatPrefix(lastChanged);
      const { changes } = this.rib.destinations.get(lastChanged)!;
      return changes < FLAPPING
        ? `BGP updates for ${prefix} are waiting to be sent`
        : `${prefix} keeps flapping: its best BGP path has changed ${changes} times`;
    }
    const isFollowing = this.rib.pending || this.gateways.pending || this.origins.pending;
    return isFollowing ? 'BGP is following a change of routes' : undefined;
  }

  /** Takes in the speaker's settings. */
  configure(): void {
    const { config } = this.speaker;
    this.config = { ...config, ...config.families[this.version] };
    this.followOrder();
  }

  /** Takes in the order of its neighbours. */
  followOrder(): void {
    this.decision = decisionOf(this.config, this.speaker.order.addresses);
  }

  /** Follows new settings. The paths of the `altered` neighbours go through their policy again. */
  reconsider(altered: ReadonlySet<Peer>): void {
    this.origins.configure();
    this.rib.reconsiderAll(altered);
  }
}
