// The Adj-RIBs-In and the Loc-RIB (RFC 4271 §3.2), kept together by prefix.
import type { Timer } from '../../../sim/scope.ts';
import type { Route } from '../../../stack/routes.ts';
import type { Prefix } from '../../../wire/address.ts';
import type { Attributes } from '../../../wire/bgp/attributes.ts';
import type { NextHopField } from '../../../wire/bgp/next-hop.ts';
import { sameAttributes } from './attribute-pool.ts';
import { chooseBest, type Defeat, DISTANCE, equalPaths, plainlyBetter } from './decision.ts';
import { Destinations } from './destinations.ts';
import { BEST_CHANGED, eventFor, NEXT_HOP_UNREACHABLE, PATH_LOST, ROUTE_HEARD } from '../events.ts';
import type { Gateway } from './gateways.ts';
import {
  type AcceptedPath,
  Destination,
  isAccepted,
  isInstallable,
  isOwnAggregate,
  isCandidate,
  Path,
  type Peer,
  receivedNextHopOf,
} from './path.ts';
import { importPath } from '../policy/import.ts';
import { isRefusal } from '../policy/refusal.ts';
import type { AddressFamily } from '../family.ts';

/** Under an aggregate, so that packets for its unused parts do not loop (RFC 4632 §5.1). */
function discardRoute(distance: number): Route {
  return { protocol: 'bgp', distance, metric: 0, nextHops: [], discard: true };
}

function count({ from, attributes }: Path, change: 1 | -1): void {
  if (!from) return;
  from.received += change;
  if (attributes) from.accepted += change;
}

export class Rib {
  /** One stays when its last path has gone, and so remembers how often it has changed. */
  readonly destinations = new Destinations();
  lastChanged: Prefix | undefined = undefined;
  private uninstalled: Set<Prefix> | undefined = undefined;
  private installTimer: Timer | undefined = undefined;

  constructor(private readonly family: AddressFamily) {}

  get pending(): boolean {
    return this.uninstalled !== undefined;
  }

  learn(from: Peer, prefix: Prefix, received: Attributes, gateway: Gateway): void {
    this.noteHeard(from, prefix, received);
    const attributes = this.admit(from, prefix, received, gateway.field);
    const chosen = attributes?.marks?.nextHop;
    this.store(from, prefix, received, attributes, chosen === undefined ? gateway : from.gatewayFor(chosen));
  }

  originate(prefix: Prefix, attributes: Attributes, gateway: Gateway): void {
    this.store(undefined, prefix, attributes, attributes, gateway);
  }

  /** Without a peer, it withdraws the router's own path. */
  withdraw(from: Peer | undefined, prefix: Prefix): void {
    if (from) this.noteHeard(from, prefix, undefined);
    const destination = this.destinations.get(prefix);
    if (destination) this.drop(destination, from);
  }

  withdrawAll(from: Peer): void {
    if (from.received > 0) this.destinations.forEach((destination) => this.drop(destination, from));
  }

  /** Puts every path through the import policy again, and chooses again. */
  reconsiderAll(peers: ReadonlySet<Peer>): void {
    this.destinations.forEach((destination, prefix) => {
      const { best } = destination;
      for (const path of destination.paths()) {
        if (!path.from || !peers.has(path.from)) continue;
        const nextHop = receivedNextHopOf(path);
        count(path, -1);
        path.attributes = this.admit(path.from, prefix, path.received, nextHop);
        path.gateway = path.from.gatewayFor(path.attributes?.marks?.nextHop ?? nextHop);
        count(path, 1);
      }
      this.decide(destination, best?.from && peers.has(best.from) ? best : undefined);
    });
  }

  gatewaysChanged(changed: ReadonlySet<Gateway>): void {
    this.destinations.forEach((destination) => {
      let affected = false;
      for (let path = destination.first; path; path = path.next) {
        if (!changed.has(path.gateway)) continue;
        affected = true;
        this.noteIfUnreachable(destination, path);
      }
      if (affected) this.decide(destination);
    });
  }

  /**
   * A redistributed route steps aside for a learned path of no greater distance, which would have kept it out
   * of the routing table had it come first. So the order in which the two came does not matter.
   */
  choose(destination: Destination, defeats?: Defeat[]): AcceptedPath | undefined {
    const { first, prefix } = destination;
    if (first && !first.next) return isCandidate(first, prefix) ? first : undefined;
    const { config, decision } = this.family;
    const candidates = destination.candidates();
    const isContested = config.imports.length > 0 && candidates.length > 1;
    const own = isContested ? candidates.find(({ from }) => !from) : undefined;
    const rank = own?.attributes.marks?.distance;
    if (!own || rank === undefined) return chooseBest(decision, candidates, defeats);
    const learned = candidates.filter(({ from }) => from);
    const winningRank = this.distanceOf(chooseBest(decision, [...learned])!.from!.config.external);
    if (winningRank > rank) return chooseBest(decision, candidates, defeats);
    defeats?.push({ path: own, step: DISTANCE, rank, winningRank });
    return chooseBest(decision, learned, defeats);
  }

  private admit(
    from: Peer,
    prefix: Prefix,
    received: Attributes,
    nextHop: NextHopField,
  ): Attributes | undefined {
    const { config, kernel, pool } = this.family;
    const verdict = importPath(config, from.config, prefix, received, nextHop);
    if (!isRefusal(verdict)) return verdict === received ? received : pool.intern(verdict);
    kernel.emit(eventFor(verdict), {
      prefix,
      direction: 'from',
      neighbors: [from.config.name],
      refusal: verdict,
    });
    return undefined;
  }

  private store(
    from: Peer | undefined,
    prefix: Prefix,
    received: Attributes,
    attributes: Attributes | undefined,
    gateway: Gateway,
  ): void {
    const destination = this.destinations.get(prefix) ?? new Destination(prefix);
    let path = destination.pathFrom(from);
    const isNew = !path;
    if (path) {
      const isSame = path.gateway === gateway && sameAttributes(path.received, received);
      if (isSame && sameAttributes(path.attributes, attributes)) return;
      count(path, -1);
      path.received = received;
      path.attributes = attributes;
      path.gateway = gateway;
    } else {
      path = new Path(from, received, attributes, gateway);
      destination.add(path);
    }
    count(path, 1);
    this.noteIfUnreachable(destination, path);
    this.decide(destination, path, isNew);
  }

  private drop(destination: Destination, from: Peer | undefined): void {
    const path = destination.pathFrom(from);
    if (!path) return;
    count(path, -1);
    destination.remove(path);
    this.decide(destination);
  }

  /** Chooses the best path, and saves the destination. `altered` is a path whose content has just changed. */
  private decide(destination: Destination, altered?: Path, isNew = false): void {
    const { config, decision, kernel, origins, advertiser } = this.family;
    const { prefix } = destination;
    const watched = kernel.sim.trace.wants(PATH_LOST);
    const multipath = config.maximumPaths > 1 || config.maximumPathsIbgp > 1;
    const defeats: Defeat[] | undefined = watched || multipath ? [] : undefined;
    const { best: before } = destination;
    const isDuel =
      isNew && before && !defeats && config.imports.length === 0 && isCandidate(altered!, prefix);
    const best =
      (isDuel ? plainlyBetter(decision, before, altered) : undefined) ?? this.choose(destination, defeats);
    const changed = best !== before || (best !== undefined && best === altered);
    if (watched) this.noteDefeats(prefix, defeats!, [altered, before]);
    destination.best = best;
    if (changed) destination.changes++;
    this.destinations.save(destination);
    origins.aggregates.pathsChanged(prefix);
    // The commonest case by far: a path came, and lost.
    if (altered && !changed && !multipath) return;
    if (config.installDelay > 0) this.installSoon(prefix);
    else if (changed || best) this.install(destination, multipath ? defeats : undefined);
    if (!changed) return;
    this.lastChanged = prefix;
    advertiser.enqueue(destination);
    if (kernel.sim.trace.wants(BEST_CHANGED)) {
      kernel.emit(BEST_CHANGED, { prefix, from: best?.from?.config.name, asPath: best?.attributes.asPath });
    }
  }

  /** With `defeats`, the paths that are as good as the best share the route. */
  private install({ prefix, best }: Destination, defeats: readonly Defeat[] | undefined): void {
    const { config, kernel } = this.family;
    const route = best && this.routeFor(best, defeats && equalPaths(config, best, defeats));
    if (route) kernel.routes.set(prefix, route);
    else kernel.routes.remove(prefix, 'bgp');
  }

  private installSoon(prefix: Prefix): void {
    const { config, scope } = this.family;
    (this.uninstalled ??= new Set()).add(prefix);
    this.installTimer ??= scope.timer('bgp routes', () => {
      for (const each of this.uninstalled!) {
        const destination = this.destinations.get(each)!;
        const defeats: Defeat[] = [];
        this.choose(destination, defeats);
        this.install(destination, defeats);
      }
      this.uninstalled = undefined;
    });
    this.installTimer.start(config.installDelay);
  }

  private routeFor(best: AcceptedPath, equals: readonly AcceptedPath[] | undefined): Route | undefined {
    const { config, gateways } = this.family;
    if (!best.from) return isOwnAggregate(best) ? discardRoute(config.distances.local) : undefined;
    if (!isInstallable(best)) return undefined;
    const { external } = best.from.config;
    const distance = this.distanceOf(external);
    const metric = best.attributes.med ?? 0;
    if (!equals?.length) return gateways.routeVia(best.gateway, external, distance, metric);
    const all = [best, ...equals].map(({ gateway }) => gateway);
    return gateways.routeViaAll(all, external, distance, metric);
  }

  private distanceOf(external: boolean): number {
    const { distances } = this.family.config;
    return external ? distances.external : distances.internal;
  }

  private noteHeard(from: Peer, prefix: Prefix, attributes: Attributes | undefined): void {
    const { kernel } = this.family;
    if (!kernel.sim.trace.wants(ROUTE_HEARD)) return;
    kernel.emit(ROUTE_HEARD, { from: from.config.name, prefix, asPath: attributes?.asPath });
  }

  private noteDefeats(prefix: Prefix, defeats: readonly Defeat[], news: readonly (Path | undefined)[]): void {
    const { kernel } = this.family;
    for (const { path, ...defeat } of defeats) {
      if (!news.includes(path)) continue;
      kernel.emit(PATH_LOST, { prefix, from: path.from?.config.name ?? kernel.name, ...defeat });
    }
  }

  private noteIfUnreachable({ prefix }: Destination, path: Path): void {
    const { from, gateway } = path;
    if (!from || gateway.reachable || !isAccepted(path)) return;
    this.family.kernel.emit(NEXT_HOP_UNREACHABLE, {
      prefix,
      from: from.config.name,
      nextHop: gateway.address,
    });
  }
}
