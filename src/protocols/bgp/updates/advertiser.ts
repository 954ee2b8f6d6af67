// The Update-Send process (RFC 4271 §9.2): when a speaker tells its neighbours, and in which groups.
import type { Timer } from '../../../sim/scope.ts';
import type { Nanos } from '../../../sim/time.ts';
import { compareAddresses, type Prefix } from '../../../wire/address.ts';
import type { Advert } from './batch.ts';
import type { Destination } from '../rib/path.ts';
import type { Exchange } from '../sessions/exchange.ts';
import type { AddressFamily } from '../family.ts';
import { groupKeyOf } from './group-key.ts';
import { ROUND, UpdateGroup } from './update-group.ts';

/** How long after `now` the next beat comes. */
export function untilNextRound(now: Nanos): Nanos {
  return ROUND - (now % ROUND);
}

export class Advertiser {
  private readonly groups = new Map<string, UpdateGroup>();
  private readonly groupOf = new Map<Exchange, UpdateGroup>();
  /** For the next round. One may be listed several times. */
  private changed: Prefix[] = [];
  private readonly roundTimer: Timer;
  private readonly mraiTimer: Timer;

  constructor(private readonly family: AddressFamily) {
    this.roundTimer = family.scope.timer('bgp updates', () => this.sendRound());
    this.mraiTimer = family.scope.timer('bgp mrai', () => this.scheduleRound());
  }

  get pending(): boolean {
    return this.roundTimer.running || this.mraiTimer.running;
  }

  /** The destination's best path has changed. */
  enqueue(destination: Destination): void {
    this.scheduleRound();
    for (const group of this.groups.values()) {
      if (group.mayCareAbout(destination)) return void this.changed.push(destination.prefix);
    }
  }

  scheduleRound(): void {
    if (!this.roundTimer.running) this.roundTimer.start(untilNextRound(this.family.scope.sim.now));
  }

  /** `told` is what the neighbour already has from this router. */
  add(exchange: Exchange, told: readonly Prefix[] = []): void {
    const key = groupKeyOf(exchange);
    const group = this.groups.get(key) ?? new UpdateGroup(this.family, key, exchange);
    this.groups.set(key, group);
    this.groupOf.set(exchange, group);
    group.join(exchange, told);
    this.scheduleRound();
  }

  remove(exchange: Exchange): void {
    const group = this.groupOf.get(exchange)!;
    this.groupOf.delete(exchange);
    group.leave(exchange);
    if (group.empty) this.groups.delete(group.key);
  }

  /** Sends a neighbour the whole table again, by the policy that it now has. */
  resend(exchange: Exchange): void {
    const told = this.groupOf.get(exchange)!.prefixesToldTo(exchange);
    this.remove(exchange);
    this.add(exchange, told);
  }

  /** Follows a change of the configuration. Only what differs is sent, except to those whose policy changed. */
  reconfigure(): void {
    for (const [exchange, group] of Array.from(this.groupOf)) {
      if (groupKeyOf(exchange) !== group.key) this.resend(exchange);
    }
    this.outdate();
  }

  /** Has every destination looked at again. */
  outdate(): void {
    for (const group of this.groups.values()) group.outdated = true;
    this.scheduleRound();
  }

  advertsTo(exchange: Exchange): [Prefix, Advert][] {
    return this.groupOf.get(exchange)?.advertsTo(exchange) ?? [];
  }

  advertCountTo(exchange: Exchange): number {
    return this.groupOf.get(exchange)?.advertCountTo(exchange) ?? 0;
  }

  hasTold(exchange: Exchange, prefix: Prefix): boolean {
    return this.groupOf.get(exchange)?.advertTo(exchange, prefix) !== undefined;
  }

  /** In order of address, so that what is sent does not depend on which refusals someone is watching. */
  private takeChanged(): Destination[] {
    const prefixes = this.changed.sort(compareAddresses);
    this.changed = [];
    return prefixes
      .filter((prefix, index) => prefix !== prefixes[index + 1])
      .map((prefix) => this.family.rib.destinations.get(prefix)!);
  }

  private sendRound(): void {
    this.family.origins.aggregates.review();
    const changed = this.takeChanged();
    this.roundTimer.stop();
    let release = Infinity;
    for (const group of this.groups.values()) {
      group.sendRound(changed);
      release = Math.min(release, group.nextRelease);
    }
    if (release === Infinity) this.mraiTimer.stop();
    else this.mraiTimer.restart(release - this.family.scope.sim.now);
  }
}
