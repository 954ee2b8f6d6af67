// In sparse mode the way back is up the shared tree, until a router has the source's own. From the RP it is by
// the source's tree too, or else by the registers.
import { unowned } from '../../../feature/near-miss.ts';
import { cite } from '../../../feature/reasoning.ts';
import { type Ipv4, formatAddress, UNSPECIFIED } from '../../../wire/address.ts';
import { IGMP_INTERFACES } from '../../igmp/tables.ts';
import type { PimRouter } from '../router.ts';
import { findReversePath, type ReversePath } from '../rpf.ts';
import type { Group } from '../sparse/group.ts';
import { SparseMode } from '../sparse/mode.ts';
import { isSourceSpecific, rpOf } from '../sparse/ranges.ts';
import { PIM_KEY, PIM_PROCESS, PIM_RPS } from '../tables.ts';
import { type Hop, hopsOn, Walker } from './walk.ts';

export class SparseWalker extends Walker {
  private readonly passed = new Set<string>();

  protected lastHop(hops: readonly Hop[]): Hop {
    return hops.find((hop) => this.forwardsOnto(hop)) ?? hops.find(({ link }) => link.isDr) ?? hops[0];
  }

  protected fromLastHop({ router, link }: Hop): string | undefined {
    const { name } = router.kernel;
    if (router.config.mode !== 'sparse')
      return `${name}, the DR of ${link.name}, runs PIM in dense mode${this.citeMode(router)}`;
    const isNamed = link.members.get(this.group)!.sources.has(this.source);
    if (isNamed) return this.toSource(router);
    if (!isSourceSpecific(router.config, this.group)) return this.onward(router);
    this.places.push(name);
    const origin = this.world.node(name).config.originOf(IGMP_INTERFACES, link.name, 'version');
    const cure =
      link.igmp!.version < 3
        ? `${name} must run IGMPv3 on ${link.name}, and not version 2${cite(origin)}`
        : 'a join must name its source';
    return `${formatAddress(this.group)} is a source-specific group, so ${cure}`;
  }

  private stateAt({ mode }: PimRouter): Group | undefined {
    return mode instanceof SparseMode ? mode.groups.get(this.group) : undefined;
  }

  private forwardsOnto({ router, link }: Hop): boolean {
    const branches = router.mode.forwardingOf(this.source, this.group)?.branches ?? [];
    return branches.some(([each, status]) => each === link && status === 'forwarding');
  }

  private onward(router: PimRouter): string | undefined {
    return this.stateAt(router)?.sources.get(this.source)?.usesOwnTree
      ? this.toSource(router)
      : this.toRp(router);
  }

  /** False if the router has been passed before, on the way to the same root. */
  private pass({ kernel: { name } }: PimRouter, root: Ipv4): boolean {
    if (this.places.at(-1) !== name) this.places.push(name);
    const { size } = this.passed;
    return this.passed.add(`${name} ${root}`).size > size;
  }

  private toSource(router: PimRouter): string | undefined {
    const { source } = this;
    if (!this.pass(router, source))
      return `the routes back to ${formatAddress(source)} form a loop through ${router.kernel.name}`;
    const path = findReversePath(router.kernel, router.links, source);
    if (!path) return this.noWayBack(router);
    this.places.push(this.segmentAlong(router, path));
    if (path.neighbor === UNSPECIFIED) return undefined;
    const neighbor = this.stateAt(router)?.sources.get(source)?.target?.neighbor ?? path.neighbor;
    const next = this.nextHop(router, path, neighbor, 'back to the source');
    if (typeof next === 'string') return next;
    return this.heldBack(router, path, next) ?? this.toSource(next.router);
  }

  private toRp(router: PimRouter): string | undefined {
    const { kernel, links, config } = router;
    const rp = rpOf(config, this.group);
    const isNew = this.pass(router, rp ?? UNSPECIFIED);
    if (rp === undefined) return this.noRp(router);
    const absent = this.absentRp(kernel.name, rp);
    if (absent) return absent;
    if (!isNew) return `the routes to the RP ${formatAddress(rp)} form a loop through ${kernel.name}`;
    if (kernel.owns(rp)) return this.fromRp(router, rp);
    const path = findReversePath(kernel, links, rp);
    if (!path) {
      const dev = kernel.routes.active.lookup(rp)?.nextHops[0]?.iface.name;
      if (dev === undefined) return this.noRouteToRp(kernel.name, rp);
      return `${kernel.name}'s route to the RP ${formatAddress(rp)} is by ${dev}, where it does not run PIM${this.citeExclusion(kernel.name, dev)}`;
    }
    this.places.push(this.segmentAlong(router, path));
    const state = this.stateAt(router);
    const target = state?.sources.get(this.source)?.sharedTarget ?? state?.shared.target;
    const next = this.nextHop(router, path, target?.neighbor ?? (path.neighbor || rp), 'to the RP');
    if (typeof next === 'string') return next;
    return (
      this.disagreement(router, next.router) ?? this.heldBack(router, path, next) ?? this.onward(next.router)
    );
  }

  private fromRp(router: PimRouter, rp: Ipv4): string | undefined {
    const segment = this.sourceSegment;
    const first = hopsOn(this.world, segment).find(({ link }) => link.isDr)?.router;
    if (!first) return `the source is not registered with the RP, as ${this.unrouted(segment)}`;
    if (first === router) return this.toSource(router);
    const { name, routes } = first.kernel;
    if (first.config.mode !== 'sparse')
      return `the source's router ${name} runs PIM in dense mode${this.citeMode(first)}, and does not register`;
    const disagreement = this.disagreement(router, first);
    if (disagreement) return disagreement;
    const registering = this.stateAt(first)?.sources.get(this.source)?.registrar.state;
    const isStopped = registering === 'Prune' || registering === 'JoinPending';
    if (isStopped && this.stateAt(router)?.sources.get(this.source)?.isAlive) return this.toSource(router);
    this.places.push('register', name, segment);
    if (!routes.active.lookup(rp)) return `the source's router ${this.noRouteToRp(name, rp)}`;
    return isStopped ? `the RP has forgotten the source, and ${name} is yet to register it again` : undefined;
  }

  private noRouteToRp(name: string, rp: Ipv4): string {
    this.askForRoute(name, rp);
    return `${name} has no route to the RP ${formatAddress(rp)}`;
  }

  private noRp({ kernel: { name } }: PimRouter): string {
    return `${name} knows no RP for ${formatAddress(this.group)}${this.citeRp(name, undefined)}`;
  }

  /** The line that gives a router this RP, or without an address, any RP. */
  private citeRp(name: string, address: Ipv4 | undefined): string {
    const { config } = this.world.node(name);
    const found = [...config.rows(PIM_RPS)].find(([, row]) => row.address === (address ?? row.address));
    return cite(found ? config.originOf(PIM_RPS, found[0]) : config.originOf(PIM_PROCESS, PIM_KEY));
  }

  /** An RP that no node has is mistyped, whatever the routes to it say. */
  private absentRp(name: string, rp: Ipv4): string | undefined {
    if (this.world.ownerOf(rp)) return undefined;
    return `${name} has the RP ${formatAddress(rp)}${this.citeRp(name, rp)}, but ${unowned(rp, this.world)}`;
  }

  private disagreement(one: PimRouter, other: PimRouter): string | undefined {
    const [ours, theirs] = [one, other].map(({ config }) => rpOf(config, this.group));
    const group = formatAddress(this.group);
    if (theirs === undefined) return this.noRp(other);
    if (ours === theirs) return undefined;
    const [a, b] = [one.kernel.name, other.kernel.name];
    return `${a} and ${b} disagree on the RP of ${group}: ${a} has ${formatAddress(ours!)}${this.citeRp(a, ours)}, and ${b} has ${formatAddress(theirs)}${this.citeRp(b, theirs)}`;
  }

  private heldBack(from: PimRouter, path: ReversePath, next: Hop): string | undefined {
    const [name, dev] = [next.router.kernel.name, next.link.name];
    if (!path.link.neighbors.has(next.link.address))
      return `${from.kernel.name} has heard no PIM hello from ${name}, so it sends no join there${this.unheard(next, { router: from, link: path.link })}`;
    const state = this.stateAt(next.router);
    const tree = state?.sources.get(this.source);
    if (tree?.isJoinedOn(next.link)) return undefined;
    if (!state?.shared.isJoinedOn(next.link))
      return `no join from ${from.kernel.name} has reached ${name} on ${dev}`;
    return tree?.isPrunedOn(next.link)
      ? `${name} has pruned the source off the shared tree on ${dev}`
      : undefined;
  }
}
