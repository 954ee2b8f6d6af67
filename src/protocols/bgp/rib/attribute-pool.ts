import { isDeepStrictEqual } from 'node:util';
import type { Simulator } from '../../../sim/simulator.ts';
import type { AsPath } from '../../../wire/bgp/as-path.ts';
import type { Attributes, UnknownAttribute } from '../../../wire/bgp/attributes.ts';

/** The pool keeps this many, and as many from before. Forgetting the rest costs some sharing and nothing else. */
const GENERATION = 1_000_000;

function sameItems(a: AsPath, b: AsPath): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) {
    const ours = a[index];
    const theirs = b[index];
    if (ours === theirs) continue;
    if (typeof ours === 'number' || typeof theirs === 'number' || !sameItems(ours, theirs)) return false;
  }
  return true;
}

function sameUnknown(a: readonly UnknownAttribute[], b: readonly UnknownAttribute[]): boolean {
  if (a === b) return true;
  return (
    a.length === b.length &&
    a.every(({ type, value }, at) => type === b[at].type && sameItems(value, b[at].value))
  );
}

export function sameAsPath(a: Attributes, b: Attributes): boolean {
  return sameItems(a.asPath, b.asPath);
}

export function sameAttributes(a: Attributes | undefined, b: Attributes | undefined): boolean {
  if (a === b || !a || !b) return a === b;
  return (
    sameAsPath(a, b) &&
    a.origin === b.origin &&
    a.med === b.med &&
    a.localPref === b.localPref &&
    a.atomicAggregate === b.atomicAggregate &&
    a.aggregator?.asn === b.aggregator?.asn &&
    a.aggregator?.routerId === b.aggregator?.routerId &&
    a.originatorId === b.originatorId &&
    a.onlyToCustomer === b.onlyToCustomer &&
    sameItems(a.communities, b.communities) &&
    sameItems(a.clusterList, b.clusterList) &&
    sameItems(a.confedPath, b.confedPath) &&
    sameUnknown(a.unknown, b.unknown) &&
    (a.marks === b.marks || isDeepStrictEqual(a.marks, b.marks))
  );
}

function fold(hash: number, value: number | undefined): number {
  const product = Math.imul(hash ^ (value ?? -1), 0x9e3779b1);
  return product ^ (product >>> 15);
}

function hashOf(attributes: Attributes): number {
  const { asPath, confedPath, communities, clusterList, marks } = attributes;
  let hash = fold(fold(attributes.origin, attributes.med), attributes.localPref);
  hash = fold(fold(hash, attributes.originatorId), attributes.onlyToCustomer);
  hash = fold(hash, attributes.aggregator?.routerId);
  if (marks)
    hash = fold(fold(hash, marks.weight), typeof marks.nextHop === 'number' ? marks.nextHop : undefined);
  if (confedPath.length > 0) hash = confedPath.reduce(fold, hash);
  for (const hop of asPath) hash = fold(hash, typeof hop === 'number' ? hop : hop[0]);
  for (const community of communities) hash = fold(hash, community);
  for (const cluster of clusterList) hash = fold(hash, cluster);
  return hash;
}

const pools = new WeakMap<Simulator, AttributePool>();

/** Lets equal attributes share one object. They never change, so no router can tell who else holds them. */
export class AttributePool {
  /** Both by hash. */
  private recent = new Map<number, Attributes>();
  private earlier = new Map<number, Attributes>();

  /** A pool lasts as long as its run. */
  static of(sim: Simulator): AttributePool {
    const pool = pools.get(sim) ?? new AttributePool();
    pools.set(sim, pool);
    return pool;
  }

  intern(attributes: Attributes): Attributes {
    const hash = hashOf(attributes);
    const known = this.recent.get(hash) ?? this.earlier.get(hash);
    if (known && sameAttributes(known, attributes)) return known;
    if (this.recent.size === GENERATION) [this.earlier, this.recent] = [this.recent, new Map()];
    this.recent.set(hash, attributes);
    return attributes;
  }
}
