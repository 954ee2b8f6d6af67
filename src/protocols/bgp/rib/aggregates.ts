// Aggregates (RFC 4271 §9.2.2.2): each exists while a more specific path does.
import { PrefixMap } from '../../../stack/prefix-map.ts';
import { lengthOf, networkOf, type Prefix } from '../../../wire/address.ts';
import type { AsPath } from '../../../wire/bgp/as-path.ts';
import { type Attributes, NONE } from '../../../wire/bgp/attributes.ts';
import type { Aggregate } from '../config/config.ts';
import { adopt, checkMap, subjectOf } from '../policy/filters.ts';
import type { AddressFamily } from '../family.ts';
import { type AcceptedPath, isOwnAggregate, ownDraft } from './path.ts';

const MAX_SET = 255;

function distinct(values: readonly number[]): number[] {
  return [...new Set(values)].sort((a, b) => a - b);
}

/** The ASes that all the paths begin with, and then the others as sets. */
function mergedPath(paths: readonly AsPath[]): AsPath {
  const [first] = paths;
  const differsAt = first.findIndex(
    (hop, at) => typeof hop !== 'number' || paths.some((path) => path[at] !== hop),
  );
  const shared = differsAt < 0 ? first.length : differsAt;
  const merged = first.slice(0, shared);
  const others = distinct(paths.flatMap((path) => path.slice(shared).flat()));
  while (others.length > 0) merged.push(others.splice(0, MAX_SET));
  return merged;
}

export class Aggregates {
  /** Those that exist. */
  readonly active = new Map<Prefix, Attributes>();
  private configured: PrefixMap<Aggregate> | undefined = undefined;
  private readonly doubtful = new Set<Prefix>();

  constructor(
    private readonly family: AddressFamily,
    private readonly changed: (prefix: Prefix) => void,
  ) {}

  configure(): void {
    const { config, advertiser } = this.family;
    for (const prefix of this.active.keys()) this.doubtful.add(prefix);
    this.configured = undefined;
    for (const aggregate of config.aggregates) {
      (this.configured ??= new PrefixMap()).set(aggregate.prefix, aggregate);
      this.doubtful.add(aggregate.prefix);
    }
    if (this.doubtful.size > 0) advertiser.scheduleRound();
  }

  pathsChanged(prefix: Prefix): void {
    for (const { prefix: aggregate } of this.above(prefix)) {
      this.doubtful.add(aggregate);
      this.family.advertiser.scheduleRound();
    }
  }

  /** Once before each round of updates, as it looks through the whole table. */
  review(): void {
    while (this.doubtful.size > 0) {
      const found = this.partsOfDoubtful();
      // One that comes or goes may change the parts of those above it, which are then in doubt again.
      this.doubtful.clear();
      for (const [prefix, parts] of found) this.renew(prefix, parts);
    }
  }

  /** The aggregate that is sent in place of a path, if one is. */
  suppressorOf(prefix: Prefix, path: AcceptedPath): Prefix | undefined {
    const { config } = this.family;
    for (const { prefix: aggregate, summaryOnly, suppressMap } of this.above(prefix)) {
      if (isOwnAggregate(path) || !this.active.has(aggregate)) continue;
      if (summaryOnly) return aggregate;
      if (
        suppressMap &&
        !checkMap(suppressMap, subjectOf(config, path.attributes, { prefix, peer: 'local' }))
      )
        return aggregate;
    }
    return undefined;
  }

  /** The aggregates that a prefix is a part of, the longest first. */
  private above(prefix: Prefix): readonly Aggregate[] {
    const { configured } = this;
    if (!configured) return NONE;
    return configured
      .matches(networkOf(prefix))
      .filter((aggregate) => lengthOf(aggregate) < lengthOf(prefix))
      .map((aggregate) => configured.get(aggregate)!);
  }

  private partsOfDoubtful(): Map<Prefix, Attributes[]> {
    const parts = new Map(Array.from(this.doubtful, (prefix) => [prefix, [] as Attributes[]]));
    this.family.rib.destinations.forEach((destination, prefix) => {
      for (const aggregate of this.above(prefix)) {
        const found = parts.get(aggregate.prefix);
        if (!found) continue;
        for (const path of destination.candidates()) if (!isOwnAggregate(path)) found.push(path.attributes);
      }
    });
    return parts;
  }

  private renew(prefix: Prefix, parts: readonly Attributes[]): void {
    const aggregate = this.configured?.get(prefix);
    const attributes = aggregate && this.attributesOf(aggregate, parts);
    // Its parts may have stayed as they were, and yet be sent or held back from now on.
    const isConditional = aggregate?.matchingMedOnly ?? aggregate?.routeMap;
    if (isConditional && this.active.has(prefix) !== Boolean(attributes)) this.family.advertiser.outdate();
    if (attributes) this.active.set(prefix, attributes);
    else this.active.delete(prefix);
    this.changed(prefix);
  }

  /** It has the worst origin of its parts, and either their ASes or a note that those were dropped. */
  private attributesOf(
    { prefix, asSet, origin, matchingMedOnly, routeMap }: Aggregate,
    parts: readonly Attributes[],
  ): Attributes | undefined {
    const { config } = this.family;
    if (parts.length === 0) return undefined;
    if (matchingMedOnly && parts.some(({ med = 0 }) => med !== (parts[0].med ?? 0))) return undefined;
    const draft = ownDraft(config);
    draft.origin = origin ?? parts.reduce((worst, part) => Math.max(worst, part.origin), 0);
    draft.atomicAggregate = !asSet || parts.some((part) => part.atomicAggregate);
    draft.aggregator = { asn: config.confederationId ?? config.asn, routerId: config.routerId };
    if (asSet) {
      draft.asPath = mergedPath(parts.map((part) => part.asPath));
      draft.communities = distinct(parts.flatMap((part) => part.communities));
    }
    if (!routeMap) return draft;
    const subject = subjectOf(config, draft, { prefix, peer: 'local' });
    if (checkMap(routeMap, subject)) return undefined;
    adopt(draft, subject);
    return draft;
  }
}
