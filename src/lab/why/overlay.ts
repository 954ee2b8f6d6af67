// Destinations that lie behind the far end of a tunnel, so that the network under it need not know them.
import { distancesFrom, homeOf } from '../../feature/wiring.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { tunnelsOf } from '../../protocols/tunnels/links.ts';
import { type Address, isIpv4 } from '../../wire/address.ts';

/** The node's tunnel to a router through which every cable to the address leads. */
export function tunnelTowards(
  address: Address,
  node: LiveNode,
  world: World,
): { dev: string; far: string } | undefined {
  const wrongKind = isIpv4(address) ? 'sit' : 'ipip';
  for (const { name, master, link } of tunnelsOf(node.config)) {
    const far = master === undefined && link.kind !== wrongKind ? world.ownerOf(link.remote) : undefined;
    const outside = far?.kernel?.interfaces.find((iface) => iface.has(link.remote));
    if (!far || far === node || address === link.remote || outside?.onLink(address)) continue;
    const home = homeOf(address, world);
    const isBehind =
      distancesFrom(home, world, [node.name]).has(far.name) &&
      !distancesFrom(home, world, [far.name]).has(node.name);
    if (isBehind) return { dev: name, far: far.name };
  }
  return undefined;
}
