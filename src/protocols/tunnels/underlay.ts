import type { LiveNode, World } from '../../feature/world.ts';
import type { Address } from '../../wire/address.ts';

interface Underlay {
  readonly segments: string[];
  /** The two nodes that it crosses each of them between. */
  readonly ends: [string, string | undefined][];
  /** The node on the way that has no route, or has crashed. */
  readonly deadEnd?: LiveNode;
}

/** The way that the routes now give to a tunnel's far end. */
export function underlayTo(remote: Address, start: LiveNode, world: World): Underlay {
  const segments: string[] = [];
  const ends: Underlay['ends'] = [];
  const seen = new Set<LiveNode>();
  for (let node: LiveNode | undefined = start; node && !seen.has(node) && !node.kernel?.owns(remote);) {
    seen.add(node);
    const hop = node.kernel?.routes.active.lookup(remote)?.nextHops.at(0);
    if (!hop) return { segments, ends, deadEnd: node };
    const next = world.ownerOf(hop.via || remote);
    if (hop.iface.wire) {
      segments.push(hop.iface.wire.segment.name);
      ends.push([node.name, next?.name]);
    }
    node = next;
  }
  return { segments, ends };
}
