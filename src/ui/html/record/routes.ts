import { sum } from 'd3-array';
import type { LiveNode } from '../../../feature/world.ts';
import { PrefixMap } from '../../../stack/prefix-map.ts';
import type { Route } from '../../../stack/routes.ts';
import { formatCell } from '../../../text/table.ts';
import { counted, someOf } from '../../../text/words.ts';
import { routeRow } from '../../../tools/inspection.ts';
import { formatPrefix, type Prefix } from '../../../wire/address.ts';
import { compareInstants, type Instant, type RouteChanges, type Routing, type ShownRoute } from '../data.ts';
import { Interner } from './interner.ts';

const MOST_ROUTE_CHANGES = 300_000;

/** Those of one instant, since a node changes many routes at once. */
interface Changes extends Instant {
  readonly prefixes: Prefix[];
  readonly routes: (Route | undefined)[];
}

/** Every change to the routes in use. A node's are kept whole or not at all, so that no table is ever wrong. */
export class RouteHistory {
  private readonly byNode = new Map<string, Changes[]>();
  private readonly dropped = new Set<string>();
  private count = 0;

  constructor(private readonly now: () => Instant) {}

  /** Call it at each of the node's boots. */
  follow({ name, kernel }: LiveNode): void {
    const { routes, scope } = kernel!;
    if (!this.byNode.has(name) && !this.dropped.has(name)) this.byNode.set(name, []);
    // What the boot before had is gone.
    for (const prefix of new Set(this.byNode.get(name)?.flatMap(({ prefixes }) => prefixes)))
      this.add(name, prefix, undefined);
    routes.active.forEach((route, prefix) => this.add(name, prefix, route));
    routes.changed.on(scope, (prefix, route) => this.add(name, prefix, route));
  }

  get leftOut(): string[] {
    if (this.dropped.size === 0) return [];
    const nodes = `${counted(this.dropped.size, 'node')}: ${someOf([...this.dropped], 5)}`;
    return [
      `The page holds at most ${MOST_ROUTE_CHANGES} changes of routes, so it lacks the routes of ${nodes}.`,
    ];
  }

  toData(): Routing {
    const places = new PrefixMap<number>();
    for (const { prefixes } of [...this.byNode.values()].flat())
      for (const prefix of prefixes) places.set(prefix, 0);
    const prefixes = places.sorted().map(([prefix]) => prefix);
    for (const [index, prefix] of prefixes.entries()) places.set(prefix, index);
    const routes = new Interner<ShownRoute>();
    // Many prefixes share a route, and many routes their next hops.
    const hopsInWords = new Map<Route['nextHops'], string>();
    const indexes = new Map<Route, number>();
    const indexOf = (prefix: Prefix, route: Route | undefined): number => {
      if (!route || route.discard) return -1;
      if (!indexes.has(route)) indexes.set(route, keep(prefix, route));
      return indexes.get(route)!;
    };
    const keep = (prefix: Prefix, route: Route): number => {
      const { protocol, metric, kind } = route;
      let nextHops = hopsInWords.get(route.nextHops);
      if (nextHops === undefined) {
        nextHops = route.nextHops.length > 0 ? formatCell(routeRow(prefix, route).nextHops) : 'blackhole';
        hopsInWords.set(route.nextHops, nextHops);
      }
      return routes.indexOf(
        { protocol, metric, kind, nextHops },
        `${protocol} ${metric} ${kind} ${nextHops}`,
      );
    };
    const packed = (changes: Changes): RouteChanges => ({
      ...changes,
      prefixes: changes.prefixes.map((prefix) => places.get(prefix)!),
      routes: changes.routes.map((route, index) => indexOf(changes.prefixes[index], route)),
    });
    return {
      prefixes: prefixes.map(formatPrefix),
      changes: [...this.byNode].map(([node, changes]) => [node, changes.map(packed)]),
      routes: routes.values,
    };
  }

  private add(node: string, prefix: Prefix, route: Route | undefined): void {
    const changes = this.byNode.get(node);
    if (!changes) return;
    const now = this.now();
    if (changes.length === 0 || compareInstants(changes.at(-1)!, now) !== 0)
      changes.push({ ...now, prefixes: [], routes: [] });
    const { prefixes, routes } = changes.at(-1)!;
    prefixes.push(prefix);
    routes.push(route);
    if (++this.count <= MOST_ROUTE_CHANGES) return;
    this.count -= sum(changes, (each) => each.prefixes.length);
    this.byNode.delete(node);
    this.dropped.add(node);
  }
}
