// The tree of a group, put together from the state of every router.
import { StepError } from '../../../feature/command.ts';
import type { LiveNode, World } from '../../../feature/world.ts';
import type { Device } from '../../../stack/devices/device.ts';
import { type Ipv4, formatAddress, parseAddress, UNSPECIFIED } from '../../../wire/address.ts';
import type { BranchStatus, Forwarding } from '../mode.ts';
import { PIM } from '../router.ts';
import { deviceOn, nodesOn, segmentName, segmentOf } from './segments.ts';

/** A segment as one node sends onto it, and all that lies beyond. */
export interface TreeBranch {
  segment: string;
  state: BranchStatus;
  members: string[];
  routers: { name: string; branches: TreeBranch[] }[];
}

export interface Tree {
  /** `*` for the shared tree. */
  source: string;
  group: string;
  /** The node that has the source's address, or the shared tree's RP. */
  sender: string;
  /** The segments that carry the packets, and those that have been pruned. */
  forwarding: string[];
  pruned: string[];
  /** The members that the packets reach, and those that they do not. */
  reached: string[];
  unreached: string[];
  root: TreeBranch;
}

/** The sources of which some router has state. */
function sourcesOf(world: World, group: Ipv4): Ipv4[] {
  const sources = [...world.nodes.values()].flatMap((node) => node.daemon(PIM)?.mode.sourcesOf(group) ?? []);
  return [...new Set(sources)].sort((a, b) => a - b);
}

/** The sources that a user means by a node's name or an address, or by none. */
export function sourcesNamed(world: World, group: Ipv4, name: string | undefined): Ipv4[] {
  const known = sourcesOf(world, group);
  if (name === undefined) return known;
  const address = parseAddress(name);
  if (address !== undefined && !world.ownerOf(address))
    throw new StepError(`no node has the address ${name}`);
  if (address !== undefined) return [address];
  const node = world.node(name);
  const active = known.filter((source) => world.ownerOf(source) === node);
  const first = node.kernel?.interfaces[0]?.address || node.plan.interfaces[0]?.address;
  if (first === undefined) throw new StepError(`${node.name} has no address`);
  return active.length > 0 ? active : [first];
}

/** Follows the routers' state outwards from a root. With no source, that is the state of the shared tree. */
class Grower {
  private readonly drawn = new Set<LiveNode>();
  private readonly forwarding = new Set<string>();
  private readonly pruned = new Set<string>();
  private readonly reached = new Set<string>();

  constructor(
    private readonly world: World,
    private readonly source: Ipv4,
    private readonly group: Ipv4,
  ) {}

  onto(segment: string, state: BranchStatus, fed: boolean): TreeBranch {
    const branch: TreeBranch = { segment, state, members: [], routers: [] };
    if (state === 'lost assert') return branch;
    const carries = fed && state === 'forwarding';
    if (carries) this.forwarding.add(segment);
    else if (state !== 'no members') this.pruned.add(segment);
    for (const node of nodesOn(this.world, segment)) {
      const device = deviceOn(node, segment)!;
      if (this.isMember(device)) branch.members.push(node.name);
      if (this.forwardingAt(node)?.incoming?.iface === device)
        branch.routers.push(...this.through(node, carries));
    }
    if (carries) for (const member of branch.members) this.reached.add(member);
    return branch;
  }

  /** The registers to an RP, and the shared tree from there, unless it has the source's own tree. */
  register(rp: LiveNode | undefined): TreeBranch {
    const forwarding = rp && this.forwardingAt(rp);
    const routers = forwarding && !forwarding.incoming ? this.through(rp, true) : [];
    return { segment: 'register', state: 'forwarding', members: [], routers };
  }

  tree(sender: string, root: TreeBranch): Tree {
    const { world, source, group, forwarding, pruned, reached } = this;
    const members = [...world.nodes.values()].filter(({ kernel }) =>
      kernel?.interfaces.some((iface) => this.isMember(iface)),
    );
    return {
      source: source === UNSPECIFIED ? '*' : formatAddress(source),
      group: formatAddress(group),
      sender,
      forwarding: [...forwarding],
      pruned: [...pruned].filter((segment) => !forwarding.has(segment)),
      reached: [...reached],
      unreached: members.map(({ name }) => name).filter((name) => !reached.has(name)),
      root,
    };
  }

  private isMember(device: Device): boolean {
    return device.accepts(this.group, this.source);
  }

  private forwardingAt(node: LiveNode): Forwarding | undefined {
    return node.daemon(PIM)?.mode.forwardingOf(this.source, this.group);
  }

  private through(node: LiveNode, fed: boolean): TreeBranch['routers'] {
    if (this.drawn.has(node)) return [];
    this.drawn.add(node);
    const { branches, registersTo } = this.forwardingAt(node)!;
    const grown = branches.map(([link, state]) => this.onto(segmentName(node, link.iface), state, fed));
    if (registersTo !== undefined) grown.push(this.register(this.world.ownerOf(registersTo)));
    return [{ name: node.name, branches: grown }];
  }
}

/** Undefined when no node has the source's address. */
function treeOf(world: World, source: Ipv4, group: Ipv4): Tree | undefined {
  const sender = world.ownerOf(source);
  const first = sender && segmentOf(sender, source);
  if (!sender || first === undefined) return undefined;
  const grower = new Grower(world, source, group);
  return grower.tree(sender.name, grower.onto(first, 'forwarding', true));
}

/** One for each router that takes itself for the group's RP, and has been joined. */
export function sharedTreesOf(world: World, group: Ipv4): Tree[] {
  return [...world.nodes.values()].flatMap((node) => {
    const grower = new Grower(world, UNSPECIFIED, group);
    const root = grower.register(node);
    return root.routers.some(({ branches }) => branches.length > 0) ? [grower.tree(node.name, root)] : [];
  });
}

/** The trees that a user means: of a source, the shared one for `*`, or by default all that carry packets. */
export function treesNamed(world: World, group: Ipv4, name: string | undefined): Tree[] {
  const sources = name === '*' ? [] : sourcesNamed(world, group, name);
  if (sources.length === 0) return sharedTreesOf(world, group);
  return sources.flatMap((source) => treeOf(world, source, group) ?? []);
}
