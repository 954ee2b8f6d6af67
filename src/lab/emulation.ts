import { type StepResult, StepError } from '../feature/command.ts';
import type { Mapping } from '../feature/document.ts';
import type { Feature } from '../feature/feature.ts';
import type { InterfacePlan, Plan, SegmentPlan } from '../feature/plan.ts';
import type { LiveNode, Observer, World } from '../feature/world.ts';
import { Cable } from '../net/cable.ts';
import { Lan } from '../net/lan.ts';
import { Network } from '../net/network.ts';
import type { Port } from '../net/port.ts';
import type { Segment } from '../net/segment.ts';
import { Scope } from '../sim/scope.ts';
import { Simulator } from '../sim/simulator.ts';
import { writeNewFile } from '../text/files.ts';
import { noSuch } from '../text/words.ts';
import { replan } from '../topology/load.ts';
import { pinnedDocument } from '../topology/running.ts';
import type { Address } from '../wire/address.ts';
import { namedNodes, namedSegment } from './language/parse.ts';
import { nameServiceOf } from './names.ts';
import { LabNode } from './node.ts';
import { StepRunner } from './steps.ts';

export interface EmulationOptions {
  readonly features: readonly Feature[];
  /** Takes the place of the file's. */
  readonly seed?: number;
  /** False makes steps such as `save` write nothing, as in a replay or a sweep of seeds. */
  readonly writeFiles?: boolean | (() => boolean);
}

type Edit = (document: Mapping) => Mapping;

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
  private equipment: Scope | undefined;
  private pinned = false;
  private batch: { edits: Edit[]; applied: Promise<void> } | undefined;

  /** Lays the cables. Nothing has power until `boot`, so that watchers can see the first frame. */
  constructor(
    public plan: Plan,
    private readonly options: EmulationOptions,
  ) {
    this.features = options.features;
    this.sim = new Simulator(options.seed ?? plan.seed);
    this.network = new Network(this.sim);
    this.scope = new Scope(this.sim);
    this.steps = new StepRunner(this);
    const ports = new Map([...plan.segments.values()].flatMap((segment) => this.addSegment(segment)));
    const protocols = this.features.flatMap((feature) => feature.protocols ?? []);
    for (const node of plan.nodes.values()) {
      const own = node.interfaces.map((member) => ports.get(member)!);
      this.nodes.set(
        node.name,
        new LabNode(this.network, node, own, protocols, nameServiceOf(this, node.name)),
      );
    }
  }

  boot(): void {
    for (const observer of this.features.flatMap((feature) => feature.observers ?? []))
      this.observed(observer);
    this.equipSegments();
    for (const node of this.nodes.values()) node.boot(this.plan);
  }

  /** Frees what the garbage collector would not, such as sandboxes. */
  close(): void {
    this.scope.close();
    for (const node of this.nodes.values()) node.machine.crash();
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
    return [...this.nodes.values()].find(
      ({ plan, kernel }) =>
        plan.loopback === address ||
        plan.interfaces.some(
          (member, index) => (member.address ?? kernel?.interfaces[index].address) === address,
        ),
    );
  }

  observed<State>(observer: Observer<State>): State {
    if (!this.observers.has(observer)) this.observers.set(observer, observer(this));
    return this.observers.get(observer) as State;
  }

  perform(line: string): Promise<StepResult[]> {
    return this.steps.perform({ line });
  }

  /** The edits of one moment, such as a glob's, are validated and applied together. */
  edit(change: Edit): Promise<void> {
    this.batch ??= { edits: [], applied: Promise.resolve().then(() => this.applyBatch()) };
    this.batch.edits.push(change);
    return this.batch.applied;
  }

  writeFile(name: string, content: string, overwrite = false): void {
    const { writeFiles = true } = this.options;
    if (typeof writeFiles === 'function' ? writeFiles() : writeFiles) writeNewFile(name, content, overwrite);
  }

  experiment(document: Mapping, lines: readonly string[]): Promise<StepResult[]> {
    const other = new Emulation(this.planOf(document), { ...this.options, writeFiles: false });
    other.boot();
    const results = other.steps.drive(other.steps.script(lines.map((line) => ({ line }))));
    this.sim.hold(Promise.allSettled([results]));
    return results.finally(() => other.close());
  }

  private addSegment(plan: SegmentPlan): (readonly [InterfacePlan, Port])[] {
    const segment = new (plan.kind === 'lan' ? Lan : Cable)(this.network, plan.name, plan.medium);
    this.segments.set(plan.name, segment);
    return plan.members.map(
      (member) => [member, segment.addPort(member.node.name, member.mac, member.mtu)] as const,
    );
  }

  private equipSegments(): void {
    this.equipment?.close();
    this.equipment = this.scope.child();
    for (const feature of this.features.filter((each) => each.equip !== undefined)) {
      for (const plan of this.plan.segments.values())
        feature.equip!(this.segments.get(plan.name)!, plan, this.equipment);
    }
  }

  private planOf(document: Mapping): Plan {
    return replan(this.plan, document, { features: this.features, root: this.plan.files.root });
  }

  private applyBatch(): void {
    const { edits } = this.batch!;
    this.batch = undefined;
    // With every automatic address written out, no edit can renumber anything else.
    if (!this.pinned) this.adopt(this.planOf(pinnedDocument(this.plan)));
    this.pinned = true;
    const plan = this.planOf(edits.reduce((document, change) => change(document), this.plan.document));
    if (wiringOf(plan) !== wiringOf(this.plan)) {
      throw new StepError('nodes, segments and their members cannot change while the lab runs');
    }
    this.adopt(plan);
    for (const segment of plan.segments.values()) this.segments.get(segment.name)!.setMedium(segment.medium);
    this.equipSegments();
  }

  private adopt(plan: Plan): void {
    this.plan = plan;
    const before = [...this.nodes.values()].map((node) => node.plan);
    // All have their new plans before any daemon restarts and looks up a name.
    for (const node of this.nodes.values()) node.plan = plan.nodes.get(node.name)!;
    for (const old of before) this.node(old.name).reconfigure(old, plan);
  }
}

function wiringOf(plan: Plan): string {
  const wires = [...plan.nodes.values()].map(({ name, interfaces }) => [
    name,
    interfaces.map(({ segment }) => segment.name),
  ]);
  return JSON.stringify([wires, [...plan.segments.keys()]]);
}
