// What the walks of both modes share. A walk goes from a member back towards a source, through the routers'
// state, to the first thing in the way.
import { crashStep } from '../../../feature/fault-steps.ts';
import { isRouter, memberNamed } from '../../../feature/plan.ts';
import type { Question } from '../../../feature/question.ts';
import { cite, originOfExclusion } from '../../../feature/reasoning.ts';
import type { LiveNode, World } from '../../../feature/world.ts';
import { type Ipv4, formatAddress } from '../../../wire/address.ts';
import { PROTOCOL_PIM } from '../../../wire/ipv4.ts';
import type { Link } from '../link.ts';
import { PIM, type PimRouter } from '../router.ts';
import type { ReversePath } from '../rpf.ts';
import { PIM_MEMBER, PIM_SEGMENT } from '../settings.ts';
import { PIM_INTERFACES, PIM_KEY, PIM_PROCESS } from '../tables.ts';
import { deviceOn, nodesOn, segmentName, segmentOf } from './segments.ts';

interface Walk {
  /** The segments and routers passed, from the member's segment on. */
  readonly places: string[];
  readonly obstacle: string | undefined;
  /** What lies behind the obstacle. */
  readonly because: readonly Question[];
}

export interface Hop {
  readonly router: PimRouter;
  /** The link that leads towards the member. */
  readonly link: Link;
}

function hopOn(node: LiveNode | undefined, segment: string): Hop | undefined {
  const router = node?.daemon(PIM);
  const link = router?.links.get(deviceOn(node, segment)!);
  return router && link && { router, link };
}

/** The routers that run PIM on a segment. */
export function hopsOn(world: World, segment: string): Hop[] {
  return nodesOn(world, segment).flatMap((node) => hopOn(node, segment) ?? []);
}

export abstract class Walker {
  protected readonly places: string[] = [];
  private readonly because: Question[] = [];

  constructor(
    protected readonly world: World,
    protected readonly source: Ipv4,
    protected readonly group: Ipv4,
  ) {}

  walk(segment: string): Walk {
    return { obstacle: this.fromMember(segment), places: this.places, because: this.because };
  }

  /** Of the routers on the member's segment, the one that should deliver. */
  protected abstract lastHop(hops: readonly Hop[]): Hop;
  protected abstract fromLastHop(hop: Hop): string | undefined;

  protected get sourceSegment(): string {
    return segmentOf(this.world.ownerOf(this.source)!, this.source)!;
  }

  protected segmentAlong({ kernel }: PimRouter, { link }: ReversePath): string {
    return segmentName(this.world.node(kernel.name), link.iface);
  }

  /** Where PIM is kept off a device. */
  protected citeExclusion(name: string, dev: string | undefined): string {
    const member = dev === undefined ? undefined : memberNamed(this.world.node(name).plan, dev);
    return cite(originOfExclusion(member, [PIM_MEMBER, PIM_SEGMENT], this.world));
  }

  protected citeMode({ kernel }: PimRouter): string {
    return cite(this.world.node(kernel.name).config.originOf(PIM_PROCESS, PIM_KEY, 'mode'));
  }

  /** The router that `path` leads to, or what is wrong with it. `root` is where it leads, in words. */
  protected nextHop(from: PimRouter, path: ReversePath, neighbor: Ipv4, root: string): Hop | string {
    const segment = this.segmentAlong(from, path);
    const owner = this.world.ownerOf(neighbor);
    const who = `${from.kernel.name}'s way ${root} is through ${owner?.name ?? formatAddress(neighbor)}`;
    const next = hopOn(owner, segment);
    if (!owner) return `${who}, which is not there`;
    if (!owner.kernel) return `${who}, which has crashed${cite(crashStep(this.world, owner.name))}`;
    if (!next)
      return `${who}, which does not run PIM on ${segment}${this.citeExclusion(owner.name, deviceOn(owner, segment)?.name)}`;
    const { mode } = next.router.config;
    if (mode !== from.config.mode)
      return `${who}, which runs PIM in ${mode} mode${this.citeMode(next.router)}, not ${from.config.mode}`;
    if (next.link.neighbors.has(path.link.address)) return next;
    const silence = this.unheard({ router: from, link: path.link }, next);
    return `${who}, which has heard no PIM hello from it on ${segment}${silence}`;
  }

  /** Names a passive end, or else leaves it to `why` to find what loses the hellos. */
  protected unheard(from: Hop, to: Hop): string {
    for (const { router, link } of [from, to]) {
      const { name, config } = this.world.node(router.kernel.name);
      if (config.row(PIM_INTERFACES, link.name)?.passive)
        return `: PIM is passive on ${link.name} of ${name}${cite(config.originOf(PIM_INTERFACES, link.name, 'passive'))}`;
    }
    const node = from.router.kernel.name;
    this.because.push({ kind: 'reach', node, address: to.link.address, protocol: PROTOCOL_PIM });
    return '';
  }

  /** Leaves it to `why` to find out why the route is missing. */
  protected askForRoute(node: string, address: Ipv4): void {
    this.because.push({ kind: 'route', node, address, shortest: 0 });
  }

  /** Leaves it to `why` to find what is wrong with a router's way to the source. */
  protected askForWay(node: string): void {
    this.because.push({ kind: 'reach', node, address: this.source });
  }

  /** Why a router has no way back to the source. */
  protected noWayBack({ kernel }: PimRouter): string {
    const source = formatAddress(this.source);
    const dev = kernel.routes.active.lookup(this.source)?.nextHops[0]?.iface.name;
    if (dev === undefined) this.askForRoute(kernel.name, this.source);
    if (dev === undefined) return `${kernel.name} has no route back to ${source}, so the RPF check fails`;
    return `${kernel.name}'s route back to ${source} is by ${dev}, where it does not run PIM${this.citeExclusion(kernel.name, dev)}`;
  }

  /** Why no router runs PIM on a segment. */
  protected unrouted(segment: string): string {
    const members = this.world.plan.networks
      .get(segment)
      ?.members.map(({ node }) => this.world.node(node.name));
    const routers = (members ?? nodesOn(this.world, segment)).filter(({ plan }) => isRouter(plan));
    const title = `no router on ${segment} runs PIM there`;
    const crashed = routers.find(({ kernel }) => !kernel);
    if (crashed) return `${title}: ${crashed.name} has crashed${cite(crashStep(this.world, crashed.name))}`;
    const running = routers.find((node) => node.daemon(PIM));
    if (running)
      return `${title}: ${running.name} runs it only elsewhere${this.citeExclusion(running.name, deviceOn(running, segment)?.name)}`;
    return `${title}; give ${routers.map(({ name }) => name).join(' or ') || 'one'} \`pim: true\``;
  }

  private fromMember(segment: string): string | undefined {
    const { source, group } = this;
    this.places.push(segment);
    if (this.sourceSegment === segment) return undefined;
    const hops = hopsOn(this.world, segment);
    if (hops.length === 0) return this.unrouted(segment);
    const hop = this.lastHop(hops);
    if (hop.link.members.get(group)?.wants(source)) return this.fromLastHop(hop);
    const { name } = hop.router.kernel;
    this.places.push(name);
    if (!hop.link.igmp) return `${name} does not run IGMP on ${hop.link.name}; it needs \`ip igmp\` there`;
    const from = hop.link.members.has(group) ? ` from ${formatAddress(source)}` : '';
    return `${name} has heard no IGMP report for ${formatAddress(group)}${from} on ${segment}`;
  }
}
