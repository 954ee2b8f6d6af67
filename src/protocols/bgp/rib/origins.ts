// The routes that a speaker puts into BGP itself: networks, aggregates and redistributed routes.
import { chosenNextHop } from '../../../routing/policy/route-map.ts';
import { Redistributor } from '../../../routing/redistribute.ts';
import type { Timer } from '../../../sim/scope.ts';
import {
  type Address,
  familyOf,
  isLinkScoped,
  lengthOf,
  type Prefix,
  UNSPECIFIED,
} from '../../../wire/address.ts';
import { type Attributes, type DraftAttributes, ORIGIN_INCOMPLETE } from '../../../wire/bgp/attributes.ts';
import type { NamedMap, Network } from '../config/config.ts';
import { adopt, checkMap, subjectOf, type Whereabouts } from '../policy/filters.ts';
import type { Refusal } from '../policy/refusal.ts';
import type { AddressFamily } from '../family.ts';
import { Aggregates } from './aggregates.ts';
import { ownDraft } from './path.ts';

interface Own {
  readonly attributes: Attributes;
  readonly nextHop: Address;
}

function isOwn(outcome: Own | Refusal | undefined): outcome is Own {
  return outcome !== undefined && 'attributes' in outcome;
}

export class Origins {
  readonly aggregates: Aggregates;
  private networks: ReadonlyMap<Prefix, Network> = new Map();
  private readonly doubtful = new Set<Prefix>();
  private readonly redistributor: Redistributor;
  private readonly timer: Timer;

  constructor(private readonly family: AddressFamily) {
    const { kernel, scope } = family;
    this.aggregates = new Aggregates(family, (prefix) => this.originate(prefix));
    this.timer = scope.timer('bgp redistribution', () => this.review());
    this.redistributor = new Redistributor(
      kernel,
      scope,
      (prefix) => familyOf(prefix) === family.version && this.doubt(prefix),
    );
    kernel.routes.changed.on(scope, (prefix) => {
      if (family.config.networkImportCheck && this.networks.has(prefix)) this.doubt(prefix);
    });
  }

  get pending(): boolean {
    return this.timer.running;
  }

  /** Follows the speaker's configuration. */
  configure(): void {
    const { config, rib } = this.family;
    this.networks = new Map(config.networks.map((network) => [network.prefix, network]));
    for (const prefix of this.networks.keys()) this.doubt(prefix);
    this.redistributor.configure(config.imports);
    rib.destinations.forEach((destination, prefix) => destination.pathFrom(undefined) && this.doubt(prefix));
    this.aggregates.configure();
  }

  /** What keeps a `network`, or a route that is to be redistributed, out of BGP. */
  obstacleTo(prefix: Prefix): Refusal | 'no-route' | undefined {
    const outcome = this.network(prefix) ?? this.redistributed(prefix);
    if (!isOwn(outcome)) return outcome;
    return outcome.attributes.marks?.invalid && 'no-route';
  }

  private doubt(prefix: Prefix): void {
    this.doubtful.add(prefix);
    this.timer.start(0);
  }

  private review(): void {
    const prefixes = [...this.doubtful];
    this.doubtful.clear();
    for (const prefix of prefixes) this.originate(prefix);
  }

  /** A prefix has one path of the router's own: a network's, or else an aggregate's, or else a route's. */
  private originate(prefix: Prefix): void {
    const { rib, gateways, pool } = this.family;
    const aggregated = this.aggregates.active.get(prefix);
    const offers = [
      this.network(prefix),
      aggregated && { attributes: aggregated, nextHop: UNSPECIFIED },
      this.redistributed(prefix),
    ].filter(isOwn);
    const own = offers.find(({ attributes }) => !attributes.marks?.invalid) ?? offers.at(0);
    if (own) rib.originate(prefix, pool.intern(own.attributes), gateways.of(own.nextHop));
    else rib.withdraw(undefined, prefix);
  }

  private network(prefix: Prefix): Own | Refusal | undefined {
    const { config, kernel } = this.family;
    const network = this.networks.get(prefix);
    if (!network) return undefined;
    const route = kernel.routes.active.get(prefix);
    const draft = ownDraft(config);
    if (config.networkImportCheck && (!route || route.protocol === 'bgp'))
      draft.marks = { invalid: 'no-route' };
    return this.mapped(draft, network.routeMap, { prefix, nextHop: UNSPECIFIED, peer: 'local' });
  }

  private redistributed(prefix: Prefix): Own | Refusal | undefined {
    const { config } = this.family;
    const candidate = this.redistributor.candidate(prefix);
    if (!candidate || (lengthOf(prefix) === 0 && !config.redistributesDefaultRoute)) return undefined;
    const { route, rule } = candidate;
    const draft = ownDraft(config);
    draft.origin = ORIGIN_INCOMPLETE;
    draft.med = rule.metric ?? (route.metric || draft.med);
    draft.marks = { source: rule.source, distance: route.distance };
    // RFC 4271 §5.1.3: internal peers are told of the route's own next hop.
    const hop = route.nextHops.at(0);
    const map = rule.routeMap === undefined ? undefined : { name: rule.routeMap, policy: rule.policy };
    return this.mapped(draft, map, { prefix, nextHop: hop?.via, dev: hop?.iface.name, peer: 'local' });
  }

  private mapped(draft: DraftAttributes, map: NamedMap | undefined, where: Whereabouts): Own | Refusal {
    const subject = subjectOf(this.family.config, draft, where);
    const refusal = map && checkMap(map, subject);
    if (refusal) return refusal;
    adopt(draft, subject);
    const nextHop = chosenNextHop(subject) ?? where.nextHop;
    return {
      attributes: draft,
      nextHop: nextHop === undefined || isLinkScoped(nextHop) ? UNSPECIFIED : nextHop,
    };
  }
}
