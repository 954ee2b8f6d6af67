// Neighbours that are told the same things share one Adj-RIB-Out, and the work of keeping it.
import { MILLISECOND, type Nanos, SECOND } from '../../../sim/time.ts';
import { PrefixMap } from '../../../stack/prefix-map.ts';
import { defaultPrefixOf, lengthOf, type Prefix, UNSPECIFIED } from '../../../wire/address.ts';
import type { AsnSize } from '../../../wire/bgp/as-path.ts';
import { sameNextHopField } from '../../../wire/bgp/next-hop.ts';
import { fitsInUpdate } from '../../../wire/bgp/update.ts';
import { sameAttributes } from '../rib/attribute-pool.ts';
import { type Advert, Batch } from './batch.ts';
import type { NeighborConfig } from '../config/config.ts';
import { eventFor, ROUTE_REFUSED } from '../events.ts';
import { Destination, type Peer } from '../rib/path.ts';
import { defaultRouteFor } from '../policy/default-route.ts';
import { exportedNextHop, exportPath, isValley } from '../policy/export.ts';
import { isRefusal, type Refusal } from '../policy/refusal.ts';
import type { Exchange } from '../sessions/exchange.ts';
import type { AddressFamily } from '../family.ts';

/** Changes are gathered, and sent on a beat of this length. */
export const ROUND: Nanos = 100 * MILLISECOND;
/** RFC 4271 §10. */
const INTERNAL_MRAI: Nanos = 5 * SECOND;

/** §9.2.1.1: what was announced in one round may not be announced again until then. */
interface Quiet {
  readonly until: Nanos;
}

/** An entry of the Adj-RIB-Out. It outlasts a withdrawal, without attributes, for the sake of its time. */
interface Entry {
  attributes: Advert['attributes'] | undefined;
  nextHop: Advert['nextHop'];
  source: Advert['source'];
  quiet: Quiet;
}

function advertIn(entry: Entry | undefined): Advert | undefined {
  return entry?.attributes && (entry as Advert);
}

function sameAdvert(a: Advert | undefined, b: Advert | undefined): boolean {
  if (!a || !b) return a === b;
  return (
    a.source === b.source &&
    sameNextHopField(a.nextHop, b.nextHop) &&
    sameAttributes(a.attributes, b.attributes)
  );
}

/** What one round changes. */
class Changes {
  readonly batch: Batch;
  private isEmpty = true;
  /** Prefixes that are gone, each with the neighbour that never heard of it. */
  readonly withdrawn: { prefix: Prefix; source: Peer | undefined }[] = [];
  /** Prefixes that a neighbour was told of, and that now go through it. */
  readonly retracted = new Map<Peer, Prefix[]>();

  constructor(asnSize: AsnSize) {
    this.batch = new Batch(asnSize);
  }

  add(prefix: Prefix, advert: Advert | undefined, before: Advert | undefined): void {
    this.isEmpty = false;
    if (!advert) return void this.withdrawn.push({ prefix, source: before!.source });
    this.batch.announce(prefix, advert);
    if (!before || !advert.source || advert.source === before.source) return;
    const prefixes = this.retracted.get(advert.source) ?? [];
    prefixes.push(prefix);
    this.retracted.set(advert.source, prefixes);
  }

  sendTo(exchange: Exchange): void {
    if (this.isEmpty) return;
    const withdrawn = this.retracted.get(exchange) ?? [];
    for (const { prefix, source } of this.withdrawn) if (source !== exchange) withdrawn.push(prefix);
    this.batch.sendTo(exchange, withdrawn);
  }
}

export class UpdateGroup {
  private readonly members = new Set<Exchange>();
  /** Those still to get the whole table, each with the prefixes that it was told of before it joined. */
  private readonly newcomers = new Map<Exchange, readonly Prefix[]>();
  private readonly entries = new PrefixMap<Entry, Prefix>();
  /** Announcements that wait for their MRAI to end, each with its time. */
  private readonly held = new Map<Prefix, Nanos>();
  /** How many adverts there are, in all and from each neighbour. They are counted when asked for. */
  private tally: { all: number; bySource: Map<Peer | undefined, number> } | undefined = undefined;
  /** Whether every destination must be looked at again. */
  outdated = true;
  /** Stand for all the members. */
  private readonly style: NeighborConfig;
  private readonly asnSize: AsnSize;
  private readonly multiprotocol: boolean;

  constructor(
    private readonly family: AddressFamily,
    readonly key: string,
    founder: Exchange,
  ) {
    this.style = founder.config;
    this.asnSize = founder.session.current!.asnSize;
    this.multiprotocol = founder.sendsIpv6Hops;
  }

  get empty(): boolean {
    return this.members.size + this.newcomers.size === 0;
  }

  /** When the first held announcement may go; Infinity if there is none. */
  get nextRelease(): Nanos {
    let first = Infinity;
    for (const time of this.held.values()) first = Math.min(first, time);
    return first;
  }

  join(exchange: Exchange, told: readonly Prefix[]): void {
    this.newcomers.set(exchange, told);
  }

  leave(exchange: Exchange): void {
    this.members.delete(exchange);
    this.newcomers.delete(exchange);
  }

  /** The Adj-RIB-Out of one member. */
  advertsTo(exchange: Exchange): [Prefix, Advert][] {
    const adverts: [Prefix, Advert][] = [];
    if (!this.members.has(exchange)) return adverts;
    this.forEachAdvert((advert, prefix) => advert.source !== exchange && adverts.push([prefix, advert]));
    return adverts;
  }

  advertCountTo(exchange: Exchange): number {
    if (!this.members.has(exchange)) return 0;
    if (!this.tally) {
      const tally = (this.tally = { all: 0, bySource: new Map<Peer | undefined, number>() });
      this.forEachAdvert((advert) => {
        tally.all++;
        tally.bySource.set(advert.source, (tally.bySource.get(advert.source) ?? 0) + 1);
      });
    }
    return this.tally.all - (this.tally.bySource.get(exchange) ?? 0);
  }

  /** What one member has been told of a prefix. */
  advertTo(exchange: Exchange, prefix: Prefix): Advert | undefined {
    const advert = this.members.has(exchange) ? advertIn(this.entries.get(prefix)) : undefined;
    return advert?.source === exchange ? undefined : advert;
  }

  prefixesToldTo(exchange: Exchange): readonly Prefix[] {
    return this.newcomers.get(exchange) ?? this.advertsTo(exchange).map(([prefix]) => prefix);
  }

  /** False for most routes of most ASes, which came from a provider and go to no other. */
  mayCareAbout({ prefix, best }: Destination): boolean {
    if (!best || !isValley(this.style, best)) return true;
    return this.entries.get(prefix) !== undefined || this.family.kernel.sim.trace.wants(ROUTE_REFUSED);
  }

  sendRound(changed: readonly Destination[]): void {
    const { now } = this.family.scope.sim;
    const changes = new Changes(this.asnSize);
    const quiet = { until: now + this.drawInterval() };
    const review = (destination: Destination): void =>
      this.offer(destination.prefix, this.advertFor(destination), changes, quiet);
    const { destinations } = this.family.rib;
    const { limit, defaultOriginate } = this.style.options;
    if (limit !== undefined) this.reviewLowest(limit, changes, quiet);
    else if (this.outdated) destinations.forEach(review);
    else for (const destination of changed) review(destination);
    this.outdated = false;
    // The group may be given a default route that the RIB does not have.
    const reviewPrefix = (prefix: Prefix): void =>
      review(destinations.get(prefix) ?? new Destination(prefix));
    if (defaultOriginate) reviewPrefix(defaultPrefixOf(this.family.version));
    for (const [prefix, time] of this.held) if (time <= now) reviewPrefix(prefix);
    for (const exchange of this.members) changes.sendTo(exchange);
    if (this.newcomers.size > 0) this.welcome();
  }

  /** Never quite regular, or two routers that answer each other could change places for ever. */
  private drawInterval(): Nanos {
    const { speaker } = this.family;
    const mrai = this.style.options.mrai ?? speaker.config.mrai;
    const interval = speaker.jitter(this.style.external ? mrai : Math.min(mrai, INTERNAL_MRAI));
    return interval > 2 * ROUND ? interval : interval + speaker.random.integer(0, 2 * ROUND);
  }

  /** With a limit, the lowest prefixes are sent, in whatever order they came. */
  private reviewLowest(limit: number, changes: Changes, quiet: Quiet): void {
    let room = limit;
    for (const [prefix, destination] of this.family.rib.destinations.sorted()) {
      if (lengthOf(prefix) === 0 && this.style.options.defaultOriginate) continue;
      let advert = this.advertFor(destination);
      if (advert && room-- <= 0)
        advert = this.noteRefusal(prefix, { refused: 'limit', limit }, advert.source);
      this.offer(prefix, advert, changes, quiet);
    }
  }

  private offer(prefix: Prefix, advert: Advert | undefined, changes: Changes, quiet: Quiet): void {
    const entry = this.entries.get(prefix);
    const before = advertIn(entry);
    const unchanged = sameAdvert(advert, before);
    if (!unchanged && advert && entry && entry.quiet.until > this.family.scope.sim.now) {
      this.held.set(prefix, entry.quiet.until);
      return;
    }
    if (this.held.size > 0) this.held.delete(prefix);
    if (unchanged) return;
    this.tally = undefined;
    changes.add(prefix, advert, before);
    if (!advert) return void (entry!.attributes = undefined);
    const { attributes, nextHop, source } = advert;
    if (entry) Object.assign(entry, advert, { quiet });
    else this.entries.set(prefix, { attributes, nextHop, source, quiet });
  }

  private forEachAdvert(visit: (advert: Advert, prefix: Prefix) => void): void {
    this.entries.forEach((entry, prefix) => entry.attributes && visit(entry as Advert, prefix));
  }

  private advertFor({ prefix, best }: Destination): Advert | undefined {
    const { style, family } = this;
    const given =
      style.options.defaultOriginate && lengthOf(prefix) === 0 ? defaultRouteFor(family, style) : undefined;
    if (given) return { attributes: given, nextHop: given.marks?.nextHop ?? UNSPECIFIED, source: undefined };
    if (!best) return undefined;
    const verdict = exportPath(family, style, prefix, best);
    if (isRefusal(verdict)) return this.noteRefusal(prefix, verdict, best.from);
    if (!fitsInUpdate(verdict, this.asnSize, this.multiprotocol))
      return this.noteRefusal(prefix, { refused: 'too-long' }, best.from);
    const nextHop = exportedNextHop(style, best, verdict);
    return { attributes: family.pool.intern(verdict), nextHop, source: best.from };
  }

  private noteRefusal(prefix: Prefix, refusal: Refusal, source: Peer | undefined): undefined {
    const { kernel } = this.family;
    const type = eventFor(refusal);
    if (!kernel.sim.trace.wants(type)) return;
    const exchanges = [...this.members, ...this.newcomers.keys()].filter((exchange) => exchange !== source);
    const neighbors = exchanges.map(({ config }) => config.name);
    if (neighbors.length > 0) kernel.emit(type, { prefix, direction: 'to', neighbors, refusal });
  }

  private welcome(): void {
    const table = new Batch(this.asnSize);
    this.forEachAdvert((advert, prefix) => table.announce(prefix, advert));
    for (const [exchange, told] of this.newcomers) {
      this.members.add(exchange);
      table.sendTo(
        exchange,
        told.filter((prefix) => !this.advertTo(exchange, prefix)),
      );
    }
    this.newcomers.clear();
  }
}
