import type { LiveNode, World } from '../feature/world.ts';
import { LookUpFailure, type NameService, ResolveError } from '../host/machine.ts';
import { nearest, noSuch } from '../text/words.ts';
import { type Address, LOCALHOST, parseAddress, UNSPECIFIED } from '../wire/address.ts';

/** A node's loopback; else its address on a segment that it shares with the asker; else its public or first one. */
function addressOf(node: LiveNode, asker: LiveNode, { features }: World): Address | undefined {
  const { loopback, interfaces } = node.plan;
  if (loopback !== undefined) return loopback;
  let first: Address | undefined;
  for (const [index, member] of interfaces.entries()) {
    const address = member.address ?? node.kernel?.interfaces[index].address ?? UNSPECIFIED;
    if (address === UNSPECIFIED) continue;
    if (asker.plan.interfaces.some(({ segment }) => segment === member.segment)) return address;
    first ??= address;
  }
  const outer = features.map((feature) => feature.publicAddress?.(node)).find(Boolean);
  return outer ?? first ?? (node === asker && interfaces.length === 0 ? LOCALHOST : undefined);
}

/** A node's hosts file, which names every node, and behind it the features that resolve other names. */
export function nameServiceOf(world: World, askerName: string): NameService {
  const known = (name: string): Address | undefined => {
    const node = world.nodes.get(name);
    if (node) return addressOf(node, world.node(askerName), world);
    return name === 'localhost' ? LOCALHOST : parseAddress(name);
  };

  const resolve = async (name: string): Promise<Address> => {
    const address = known(name);
    if (address !== undefined) return address;
    if (world.nodes.has(name)) throw new LookUpFailure(`${name} has no address`);
    if (/^[\d.]+$/.test(name)) throw new ResolveError(`\`${name}\` is not an IPv4 address`);
    const { kernel, machine } = world.node(askerName);
    const resolver = world.features.find((feature) => feature.resolve !== undefined);
    if (!kernel || !resolver?.resolve) throw new ResolveError(noSuch('node', name, world.nodes.keys()));
    const scope = kernel.scope.child();
    try {
      return await resolver.resolve({ kernel, machine, scope }, name);
    } catch (error) {
      const guess = nearest(name, world.nodes.keys());
      if (error instanceof ResolveError && guess) error.message += `; did you mean the node \`${guess}\`?`;
      throw error;
    } finally {
      scope.close();
    }
  };

  return { known, resolve };
}
