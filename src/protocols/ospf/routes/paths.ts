import type { Device } from '../../../stack/devices/device.ts';
import {
  distinctNextHops,
  type NextHop,
  type Route,
  type RouteSource,
  sameNextHops,
} from '../../../stack/routes.ts';
import type { Address } from '../../../wire/address.ts';
import { BACKBONE } from '../config/area-name.ts';
import { isOspf6d, type OspfConfig } from '../config/config.ts';

type PathKind = 'intra' | 'inter' | 'e1' | 'e2';
export type Hops = readonly NextHop[];

export const OSPF_ROUTES: RouteSource = { name: 'ospf', distance: 110 };

/** An entry of the routing table (RFC 2328 §11), in the form in which the kernel takes it. */
export interface Path extends Route {
  readonly kind: PathKind;
  /** The area whose LSAs gave it. */
  readonly area: number;
}

export const NO_HOPS: Hops = [];

/** Makes a router's paths. Thousands of prefixes have a few hundred between them, and most outlast a calculation. */
export class Paths {
  /** How many paths and sets of next hops it has made. */
  made = 0;
  /** By the address of the first next hop, or by its device if it has none. */
  private readonly sets = new Map<Address | Device, Hops[]>();
  private readonly unions = new Map<Hops, Map<Hops, Hops>>();
  private readonly paths = new Map<Hops, Map<number, Path>>();

  constructor(private readonly process: OspfConfig) {}

  /** §16.4.1: the way to an ASBR or a forwarding address stays out of the backbone if it can, at any cost. */
  avoidsBackbone({ kind, area }: Path): boolean {
    return kind === 'intra' && area !== BACKBONE && !this.process.rfc1583 && !isOspf6d(this.process);
  }

  /** One array for each set of next hops, so that sets compare with `===`. */
  hops(hops: Hops): Hops {
    if (hops.length === 0) return NO_HOPS;
    const distinct = hops.length === 1 ? hops : distinctNextHops(hops);
    const key = distinct[0].via || distinct[0].iface;
    const alike = this.sets.get(key) ?? [];
    const known = alike.find((other) => sameNextHops(other, distinct));
    if (known) return known;
    this.made++;
    this.sets.set(key, [...alike, distinct]);
    return distinct;
  }

  union(a: Hops, b: Hops): Hops {
    if (a === b || a === NO_HOPS) return b;
    const known = this.unions.get(a)?.get(b);
    if (known) return known;
    const union = this.hops([...a, ...b]);
    this.unions.set(a, (this.unions.get(a) ?? new Map<Hops, Hops>()).set(b, union));
    return union;
  }

  path(kind: PathKind, area: number, metric: number, nextHops: Hops): Path {
    const byMetric = this.paths.get(nextHops);
    const known = byMetric?.get(metric);
    if (known?.kind === kind && known.area === area) return known;
    const path = {
      protocol: OSPF_ROUTES.name,
      distance: this.distanceOf(kind),
      metric,
      kind,
      area,
      nextHops,
    };
    this.made++;
    this.paths.set(nextHops, (byMetric ?? new Map<number, Path>()).set(metric, path));
    return path;
  }

  /** What falls into a range, but into none of its components. */
  discard(area: number): Path {
    const { protocol, distance, metric, kind, nextHops } = this.path('intra', area, 0, NO_HOPS);
    return { protocol, distance, metric, kind, area, nextHops, discard: true };
  }

  /** The better of a known path and an intra- or inter-area offer, or both if they cost the same. */
  better(known: Path | undefined, kind: PathKind, area: number, metric: number, hops: Hops): Path {
    if (!known) return this.path(kind, area, metric, hops);
    if (known.kind !== kind || known.metric < metric) return known;
    if (known.metric > metric) return this.path(kind, area, metric, hops);
    return this.path(kind, known.area, metric, this.union(known.nextHops, hops));
  }

  private distanceOf(kind: PathKind): number {
    const { intraDistance, interDistance, externalDistance, distance = OSPF_ROUTES.distance } = this.process;
    if (kind === 'intra') return intraDistance ?? distance;
    return (kind === 'inter' ? interDistance : externalDistance) ?? distance;
  }
}
