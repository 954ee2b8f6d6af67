// What stands between two interfaces that switches or VLANs should join.
import { formatOrigin } from '../../../feature/config.ts';
import { crashStep, downStep, partitionSteps } from '../../../feature/fault-steps.ts';
import { memberNamed } from '../../../feature/plan.ts';
import { cite } from '../../../feature/reasoning.ts';
import { type DeviceRow, DEVICES } from '../../../feature/tables/devices.ts';
import type { LiveNode, World } from '../../../feature/world.ts';
import { NO_VLAN } from '../../../wire/vlan.ts';
import { twinsOf } from '../../tunnels/diagnose.ts';
import { carriesFrames, isTunnelRow, remotesOf } from '../../tunnels/links.ts';
import { bridgePortOf } from '../bridge.ts';
import { isBridge, isVlan } from '../settings.ts';
import { BRIDGE_PORTS, bridgeOver, membershipOf } from '../tables.ts';
import { formatVlans } from './commands.ts';

export interface Station {
  readonly node: LiveNode;
  readonly dev: string;
}

export interface Obstacle {
  readonly text: string;
  /** `membership`: a port lacks the frame's VLAN. `tag`: the frame has a tag that is not wanted, or lacks one. */
  readonly kind?: 'membership' | 'tag' | 'blocked-by-tree';
}

/** A plain text is an obstacle of no special kind. */
type Fault = Obstacle | string | false | undefined;

/** A place where a frame can be, and how to find the places that follow. */
interface Place {
  readonly key: string;
  readonly moves: () => readonly Move[];
}

type Move = readonly [Place, ...Fault[]];

/** The lightest way is the meant one, and among equals the shortest. */
interface Way {
  readonly place: Place;
  readonly obstacles: Obstacle[];
  readonly weight: number;
}

const GOAL: Place = { key: 'goal', moves: () => [] };
/** A port that the spanning tree blocks is seldom the fault. */
const BLOCKED_WEIGHT = 10;

function rowOf({ node, dev }: Station): DeviceRow {
  return node.config.row(DEVICES, dev)!;
}

function nameOf({ node, dev }: Station): string {
  return `${dev} of ${node.name}`;
}

function powerFault(station: Station, world: World): Fault {
  const { node, dev } = station;
  if (!node.kernel) return `${node.name} has crashed${cite(crashStep(world, node.name))}`;
  return (
    !rowOf(station).up && `${node.name} has set ${dev} down${cite(node.config.originOf(DEVICES, dev, 'up'))}`
  );
}

function stateFault(station: Station): Fault {
  const device = station.node.kernel?.interface(station.dev);
  const port = device && bridgePortOf(device);
  if (port?.tripped) {
    const origin = station.node.config.originOf(BRIDGE_PORTS, station.dev, 'guard');
    return `the port ${nameOf(station)} is disabled, since its \`guard\` heard a BPDU${cite(origin)}`;
  }
  if (!port?.active || port.state === 'forwarding') return undefined;
  const role = port.bridge.tree?.view(port)?.role;
  if (role === 'alternate' || role === 'backup')
    return { kind: 'blocked-by-tree', text: `the spanning tree blocks the port ${nameOf(station)}` };
  return `the spanning tree has not settled: the port ${nameOf(station)} is still ${port.state}; try \`wait converged\``;
}

function vlanFault(station: Station, vlan: number): Fault {
  const { config } = station.node;
  const { untagged, tagged } = membershipOf(config, station.dev);
  const own = [...untagged, ...tagged];
  if (own.includes(vlan)) return undefined;
  const origin = config.originOf(BRIDGE_PORTS, station.dev, 'vlans');
  const where = origin ? ` (${formatOrigin(origin)})` : '';
  if (vlan === NO_VLAN) return `the port ${nameOf(station)} takes no untagged frames${where}`;
  const has = own.length === 0 ? 'no VLAN' : `VLAN ${formatVlans(own)}`;
  const text =
    tagged.length > 0
      ? `the trunk ${nameOf(station)} does not carry VLAN ${vlan}, only ${has}${where}`
      : `the port ${nameOf(station)} is in ${has}, not in VLAN ${vlan}${where}`;
  return { kind: 'membership', text };
}

function tagWords(tag: number): string {
  return tag === NO_VLAN ? 'untagged' : `tagged for VLAN ${tag}`;
}

/** Walks the nodes' tables as a frame would, but goes on past whatever would stop it. */
export class Search {
  /** Whether the way has a switch or a VLAN on it. */
  isSwitched = false;
  /** Whether it met a link that it cannot see through, such as a tunnel with no far end. */
  isPartial = false;
  /** Those on the best way; undefined if there is no way at all. */
  readonly obstacles: Obstacle[] | undefined;

  constructor(
    private readonly world: World,
    private readonly from: Station,
    private readonly to: Station,
    private readonly options: { readonly avoidsDeadLinks?: boolean } = {},
  ) {
    const start = { place: this.leaving(from, NO_VLAN), obstacles: [], weight: 0 };
    const best = new Map<string, Way>([[start.place.key, start]]);
    const queue: Way[] = [start];
    for (const way of queue) {
      if (best.get(way.place.key) !== way) continue;
      for (const [place, ...found] of way.place.moves()) {
        const met: Obstacle[] = found.flatMap((each) =>
          typeof each === 'string' ? { text: each } : each || [],
        );
        const weight = met.reduce(
          (sum, { kind }) => sum + (kind === 'blocked-by-tree' ? BLOCKED_WEIGHT : 1),
          way.weight,
        );
        if (weight >= (best.get(place.key)?.weight ?? Infinity)) continue;
        const longer = { place, obstacles: [...way.obstacles, ...met], weight };
        best.set(place.key, longer);
        queue.push(longer);
      }
    }
    this.obstacles = best.get(GOAL.key)?.obstacles;
  }

  private leaving(station: Station, tag: number): Place {
    const { node, dev } = station;
    const moves = (): Move[] => {
      const { link } = rowOf(station);
      const wire = memberNamed(node.plan, dev)?.wire;
      const fault = powerFault(station, this.world);
      if (wire) return [[this.onWire(wire.name, tag, station), fault]];
      if (isBridge(link)) return [this.entering(station, tag)];
      this.isSwitched ||= isVlan(link);
      if (isVlan(link) && tag === NO_VLAN)
        return [[this.leaving({ node, dev: link.parent }, link.id), fault]];
      const row = rowOf(station);
      const tunnel = isTunnelRow(row) && row.up && carriesFrames(row.link.kind) ? row : undefined;
      const twins = tunnel ? twinsOf(node, tunnel, this.world) : [];
      // A tunnel's own feature tells of an end that is missing, down or in no bridge.
      const bridged = twins.filter(({ far, twin }) => far.kernel && twin.up && twin.master !== undefined);
      this.isPartial ||= !tunnel || bridged.length < Math.max(1, remotesOf(tunnel.link).length);
      return bridged.map(({ far, twin }) => [this.arriving({ node: far, dev: twin.name }, tag)]);
    };
    return { key: `out ${node.name} ${dev} ${tag}`, moves };
  }

  private onWire(name: string, tag: number, entry: Station): Place {
    const { world } = this;
    const moves = (): Move[] => {
      const { up, medium, ports } = world.segment(name);
      const fault = up
        ? medium.loss === 1 && `${name} loses every frame`
        : `${name} is down${cite(downStep(world, name))}`;
      const sender = this.from.node.name;
      if (!up && this.options.avoidsDeadLinks) return [];
      return ports
        .filter(
          ({ node, name: dev }) => world.nodes.has(node) && (node !== entry.node.name || dev !== entry.dev),
        )
        .map(({ node, name: dev, blocked }) => [
          this.arriving({ node: world.node(node), dev }, tag),
          fault,
          blocked?.has(sender) &&
            `a partition separates ${sender} from ${node}${cite(...partitionSteps(world, sender, node))}`,
        ]);
    };
    return { key: `wire ${name} ${tag} ${nameOf(entry)}`, moves };
  }

  private arriving(station: Station, tag: number): Place {
    const { node, dev } = station;
    const moves = (): Move[] => {
      const fault = powerFault(station, this.world);
      const rows = tag === NO_VLAN ? [] : [...node.config.rows(DEVICES).values()];
      const branch = rows.find(({ link }) => isVlan(link) && link.parent === dev && link.id === tag);
      if (branch) return [[this.arriving({ node, dev: branch.name }, NO_VLAN), fault]];
      if (rowOf(station).master !== undefined) return [this.entering(station, tag)];
      return node === this.to.node ? this.lastMoves(station, tag) : [];
    };
    return { key: `in ${node.name} ${dev} ${tag}`, moves };
  }

  private lastMoves(station: Station, tag: number): Move[] {
    const { to } = this;
    const { link, master } = rowOf(to);
    const fault = powerFault(station, this.world);
    if (master === station.dev) return [[GOAL, fault]];
    const [dev, wanted] = isVlan(link) && to.dev !== station.dev ? [link.parent, link.id] : [to.dev, NO_VLAN];
    if (dev !== station.dev) return [];
    this.isSwitched ||= tag !== wanted;
    const mismatch = `frames reach ${nameOf(station)} ${tagWords(tag)}, but ${to.dev} takes them ${tagWords(wanted)}`;
    return [[GOAL, fault, tag !== wanted && { kind: 'tag', text: mismatch }]];
  }

  private entering(station: Station, tag: number): Move {
    const { node, dev } = station;
    const { name, link } = bridgeOver(node.config, dev)!;
    const vlan = link.vlanFiltering ? tag || membershipOf(node.config, dev).pvid : tag;
    this.isSwitched = true;
    const bridge = { node, dev: name };
    const inside = {
      key: `bridge ${node.name} ${name} ${vlan}`,
      moves: () => this.exits(bridge, vlan, link.vlanFiltering),
    };
    return [
      inside,
      powerFault(station, this.world),
      powerFault(bridge, this.world),
      stateFault(station),
      link.vlanFiltering && vlanFault(station, vlan),
    ];
  }

  private exits({ node, dev: bridge }: Station, vlan: number, filters: boolean): Move[] {
    const rows = [...node.config.rows(DEVICES).values()].filter(
      ({ name, master }) => (master ?? name) === bridge,
    );
    return rows.flatMap(({ name: dev }) => {
      const station = { node, dev };
      const { untagged, tagged } = membershipOf(node.config, dev);
      const usual = filters && (untagged.includes(vlan) || tagged.length === 0) ? NO_VLAN : vlan;
      const fault = filters && vlanFault(station, vlan);
      // A port that lacks the VLAN may have been meant to send it either way.
      return (fault ? [usual, usual === NO_VLAN ? vlan : NO_VLAN] : [usual]).map((tag): Move => {
        const next = dev === bridge ? this.arriving(station, tag) : this.leaving(station, tag);
        return [next, stateFault(station), fault];
      });
    });
  }
}
