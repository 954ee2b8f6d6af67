import { type StepResult, StepError } from '../feature/command.ts';
import type { Origin } from '../feature/config.ts';
import type { Assignment, Mapping } from '../feature/document.ts';
import type { Feature } from '../feature/feature.ts';
import { type InterfacePlan, isTunnel, type Plan, type SegmentPlan } from '../feature/plan.ts';
import { BY_ADDRESS } from '../feature/tables/addresses.ts';
import type { LiveNode, Observer, ProgramResult, World } from '../feature/world.ts';
import { Cable } from '../net/cable.ts';
import { Lan } from '../net/lan.ts';
import { Network } from '../net/network.ts';
import type { Port } from '../net/port.ts';
import type { Segment } from '../net/segment.ts';
import { Scope } from '../sim/scope.ts';
import { Simulator } from '../sim/simulator.ts';
import { atOnce, type Work } from '../sim/work.ts';
import { writeNewFile } from '../text/files.ts';
import { noSuch } from '../text/words.ts';
import { PlanEditor } from '../topology/change/change.ts';
import { pinnedPlan } from '../topology/change/pinned-plan.ts';
import { type LoadOptions, replan } from '../topology/load.ts';
import { ownMediumOf } from '../topology/plan/media.ts';
import { type Address, type Family, isIpv6 } from '../wire/address.ts';
import { HostsFile } from './hosts-file.ts';
import { namedNodes, namedSegment } from './language/parse.ts';
import { nameServiceOf } from './names.ts';
import { LabNode, type Surroundings } from './node.ts';
import { startingConfig } from './starting-config.ts';
import { StepRunner } from './steps.ts';

interface EmulationOptions {
  readonly features: readonly Feature[];
  /** Takes the place of the file's. */
  readonly seed?: number;
  /** False makes steps such as `save` write nothing, as in a replay or a sweep of seeds. */
  readonly writeFiles?: boolean | (() => boolean);
}

type Rewrite = (plan: Plan) => Assignment[];

/** A plan brought to life. */
export class Emulation implements World {
  readonly sim: Simulator;
  readonly network: Network;
  readonly features: readonly Feature[];
  readonly scope: Scope;
  readonly nodes = new Map<string, LabNode>();
  readonly segments = new Map<string, Segment>();
  readonly steps: StepRunner;
  private readonly observers = new Map<Observer<unknown>, unknown>();
  private readonly hosts: HostsFile;
  private equipment: Scope | undefined;
  private pinned = false;
  private batch: { rewrites: Rewrite[]; applied: Promise<void> } | undefined;

  /** It is empty until `build`. */
  constructor(
    public plan: Plan,
    private readonly options: EmulationOptions,
  ) {
    this.features = options.features;
    this.sim = new Simulator(options.seed ?? plan.seed);
    this.network = new Network(this.sim);
    this.scope = new Scope(this.sim);
    this.steps = new StepRunner(this);
    this.hosts = new HostsFile(this.features);
  }

  /**
   * Lays the cables and powers the nodes on. `watch` is called in between, so that it sees the first frame. A boot
   * leaves all that it begins to the simulator's events, so the run is the same wherever this was interrupted.
   */
  *build(watch?: (world: World) => void): Work {
    const { plan, hosts } = this;
    const ports = new Map<InterfacePlan, Port>();
    for (const segment of plan.segments.values()) {
      yield;
      for (const [member, port] of this.addSegment(segment)) ports.set(member, port);
    }
    const surroundings: Surroundings = {
      network: this.network,
      protocols: this.features.flatMap((feature) => feature.protocols ?? []),
      linkKinds: this.features.flatMap((feature) => feature.linkKinds ?? []),
      hosts,
      namesFor: (node) => nameServiceOf(node, hosts, this),
      booted: (node) => this.features.forEach((feature) => feature.booted?.(node, this)),
    };
    for (const node of plan.nodes.values()) {
      yield;
      const own = node.interfaces.flatMap((member) => ports.get(member) ?? []);
      this.nodes.set(
        node.name,
        new LabNode(surroundings, node, own, startingConfig(node, plan, this.features)),
      );
    }
    watch?.(this);
    for (const observer of this.features.flatMap((feature) => feature.observers ?? []))
      this.observed(observer);
    this.equipSegments();
    for (const node of this.nodes.values()) {
      yield;
      node.boot(this.plan);
    }
  }

  /** Frees what the garbage collector would not, such as sandboxes. No port goes dark, for others to react to. */
  *dismantle(): Work {
    this.scope.close();
    for (const node of this.nodes.values()) {
      yield;
      node.kernel?.scope.close();
    }
  }

  node(name: string): LabNode {
    const node = this.nodes.get(name);
    if (!node) throw new StepError(noSuch('node', name, this.nodes.keys()));
    return node;
  }

  nodesNamed(names: string): LabNode[] {
    return namedNodes(names, this.nodes).map((name) => this.node(name));
  }

  segment(name: string): Segment {
    return this.segments.get(namedSegment(name, this.plan).name)!;
  }

  ownerOf(address: Address): LiveNode | undefined {
    for (const node of this.nodes.values()) {
      const { config, kernel } = node;
      if (config.indexed(BY_ADDRESS).of(address).length > 0) return node;
      // A kernel does not yet own an IPv6 address that is still tentative.
      const mayHave = kernel && (isIpv6(address) || kernel.owns(address));
      if (mayHave && kernel.interfaces.some((iface) => iface.has(address))) return node;
    }
    return undefined;
  }

  addressOf(node: LiveNode, asker: LiveNode, family?: Family): Address | undefined {
    return this.hosts.addressOf(node.plan, asker.plan, family);
  }

  observed<State>(observer: Observer<State>): State {
    if (!this.observers.has(observer)) this.observers.set(observer, observer(this));
    return this.observers.get(observer) as State;
  }

  perform(line: string): Promise<StepResult[]> {
    return this.steps.perform({ line });
  }

  runAsProgram(
    node: LiveNode,
    words: readonly string[],
    scope: Scope,
    origin: Origin,
  ): Promise<ProgramResult> {
    return this.steps.runAsProgram(node, words, scope, origin);
  }

  /** The edits of one moment, such as a glob's, are validated and applied together. */
  edit(rewrite: Rewrite, origin?: Origin): Promise<void> {
    this.batch ??= { rewrites: [], applied: Promise.resolve().then(() => this.applyBatch(origin)) };
    this.batch.rewrites.push(rewrite);
    return this.batch.applied;
  }

  writeFile(name: string, content: string, overwrite = false): void {
    const { writeFiles = true } = this.options;
    if (typeof writeFiles === 'function' ? writeFiles() : writeFiles) writeNewFile(name, content, overwrite);
  }

  experiment(document: Mapping, lines: readonly string[]): Promise<StepResult[]> {
    const other = new Emulation(replan(this.plan, document, this.loadOptions), {
      ...this.options,
      writeFiles: false,
    });
    atOnce(other.build());
    const results = other.steps.drive(other.steps.script(lines.map((line) => ({ line }))));
    this.sim.hold(Promise.allSettled([results]));
    return results.finally(() => atOnce(other.dismantle()));
  }

  private addSegment(plan: SegmentPlan): (readonly [InterfacePlan, Port])[] {
    const segment = new (plan.kind === 'lan' ? Lan : Cable)(this.network, plan.name, plan.medium);
    if (segment instanceof Lan) segment.hub = plan.hub;
    this.segments.set(plan.name, segment);
    if (isTunnel(plan)) return [];
    const ports = plan.members.map(
      (member) => [member, segment.addPort(member.node.name, member.mac, member.mtu, member.name)] as const,
    );
    if (plan.members.some((member) => ownMediumOf(member, plan))) this.setMedia(plan);
    return ports;
  }

  private setMedia(plan: SegmentPlan): void {
    const segment = this.segments.get(plan.name)!;
    // A wire to the outside adds a port after the members'.
    for (const [index, port] of segment.ports.slice(0, plan.members.length).entries())
      port.ownMedium = ownMediumOf(plan.members[index], plan);
    segment.setMedium(plan.medium);
  }

  private equipSegments(): void {
    this.equipment?.close();
    this.equipment = this.scope.child();
    for (const feature of this.features.filter((each) => each.equip !== undefined)) {
      for (const plan of this.plan.segments.values())
        feature.equip!(this.segments.get(plan.name)!, plan, this.equipment);
    }
  }

  private get loadOptions(): LoadOptions {
    return { features: this.features, root: this.plan.files.root };
  }

  private applyBatch(origin: Origin | undefined): void {
    const { rewrites } = this.batch!;
    this.batch = undefined;
    if (!this.pinned) this.adopt(pinnedPlan(this.plan));
    this.pinned = true;
    const assignments = rewrites.flatMap((rewrite) => rewrite(this.plan));
    const { plan, edits, segments } = new PlanEditor(this.plan, this.loadOptions, origin).assign(assignments);
    const whole = plan.nodes !== this.plan.nodes;
    // All have their new plans before any daemon restarts and looks up a name.
    this.adopt(plan);
    for (const [name, ofNode] of edits) this.node(name).reconfigure(ofNode, plan);
    for (const segment of segments) this.setMedia(segment);
    if (whole) this.equipSegments();
  }

  private adopt(plan: Plan): void {
    const hasNewNodes = plan.nodes !== this.plan.nodes;
    this.plan = plan;
    if (hasNewNodes) for (const node of this.nodes.values()) node.plan = plan.nodes.get(node.name)!;
  }
}
