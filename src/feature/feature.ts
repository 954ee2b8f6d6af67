import type { Machine } from '../host/machine.ts';
import type { StdioLauncher } from '../host/stdio.ts';
import type { Drop, RouteChoice } from '../net/network.ts';
import type { Segment } from '../net/segment.ts';
import type { Scope } from '../sim/scope.ts';
import type { Nanos } from '../sim/time.ts';
import type { LinkKind } from '../stack/devices/link.ts';
import type { Kernel } from '../stack/kernel.ts';
import type { RouteSource } from '../stack/routes.ts';
import type { Address, Family } from '../wire/address.ts';
import type { Dissectors } from '../wire/dissect/layer.ts';
import type { Command } from './command.ts';
import type { Config, Edit, Origin } from './config.ts';
import type { NodePlan, Plan, Report, SegmentPlan } from './plan.ts';
import type { Cause, Question } from './question.ts';
import type { Setting } from './setting.ts';
import type { Sysctl } from './tables/sysctls.ts';
import type { Service, Utility } from './utility.ts';
import type { LiveNode, Observer, World } from './world.ts';

/** All that a daemon is given: its own node, and nothing of any other. */
export interface DaemonContext {
  readonly kernel: Kernel;
  readonly machine: Machine;
  /** Closes when the node crashes or the daemon is configured away. */
  readonly scope: Scope;
}

/** What a look-up of a name is given. Its scope closes when it ends. */
export interface LookUpContext {
  readonly kernel: Kernel;
  readonly config: Config;
  readonly scope: Scope;
}

/** A protocol as it runs on one node. */
export interface Daemon<Settings = unknown> {
  /** Takes a changed configuration. Without this, the daemon is stopped and started anew. */
  reconfigure?(settings: Settings): void;
  /** Says goodbye to its peers before it is configured away. A crash gives it no such chance. */
  stop?(): void;
  /**
   * For `wait converged`: what may still change, in words. `since` is when the lab was last disturbed; a
   * neighbour that has not been heard since then may have gone silent, and one never heard may yet speak.
   */
  pending?(since: Nanos): string | undefined;
}

interface Startable<Settings, Running> {
  /** Throws an InputError for files that it needs and cannot use. It is given only a plan that is otherwise right. */
  check?(plan: Plan): void;
  /** At each boot, when the interfaces have their fixed addresses but perhaps no carrier yet. */
  start(context: DaemonContext, settings: Settings): Running;
}

/** A protocol that is set up by the node's own tables, which YAML and the dialects both fill. */
export interface TableProtocol<Settings = unknown, Running = Daemon<Settings>> extends Startable<
  Settings,
  Running
> {
  /** Its settings, or undefined if the node does not run it. Plain data: old and new are compared. */
  read(config: Config): Settings | undefined;
}

/** A protocol or an app that only YAML sets up. */
export interface PlannedProtocol<Settings = unknown, Running = Daemon<Settings>> extends Startable<
  Settings,
  Running
> {
  /** As `read`, but straight from the plan. */
  configure(node: NodePlan, plan: Plan): Settings | undefined;
}

/** What runs on nodes: how each one is configured, and how it starts. */
export type Protocol<Settings = unknown, Running extends Daemon<Settings> = Daemon<Settings>> =
  | TableProtocol<Settings, Running>
  | PlannedProtocol<Settings, Running>;

/** Where and how a `why` probe was lost. */
export interface Loss {
  readonly leg: 'request' | 'reply';
  /** Of the packet, as it was when it was lost. */
  readonly source: Address;
  readonly destination: Address;
  /** The routes that it had taken on this leg. */
  readonly hops: readonly RouteChoice[];
  readonly drop: Drop;
  /** If the last of those led into a tunnel: the route that the same node then chose for the outer packet. */
  readonly outer?: RouteChoice;
  /** For a reply: the routes that its request took. */
  readonly request?: readonly RouteChoice[];
  /** The messages of neighbour discovery that firewalls dropped while it was under way. */
  readonly deniedDiscovery?: readonly Drop[];
}

/** How a node or a segment is shown in an overlay. */
export interface Mark {
  readonly label?: string;
  /** Marks with the same group get the same colour. */
  readonly group?: string;
  /** Shown, but not in use: a pruned branch. */
  readonly inactive?: boolean;
  /** Of a LAN: the nodes whose cables it holds for. By default all. */
  readonly members?: readonly string[];
}

export interface Marks {
  readonly nodes?: ReadonlyMap<string, Mark>;
  readonly segments?: ReadonlyMap<string, Mark>;
  /** Why there is less to see than one might expect. */
  readonly remark?: string;
}

/** A layer over the dashboard's map. It only looks. */
export interface Overlay {
  readonly name: string;
  /** What it asks the user for, such as `prefix`. */
  readonly argument?: string;
  /** Answers that make sense now. The first is taken until the user gives one. */
  choices?(world: World): string[];
  /**
   * Lets the map be folded: the region of each node, or `null` for one that stays outside all. A node that is left out
   * joins the region round it, if there is just one.
   */
  regions?(world: World): Map<string, string | null>;
  applies(world: World): boolean;
  /** `node` is the selected one. Throws a StepError for an argument that makes no sense. */
  marks(world: World, node: string, argument: string): Marks;
}

/** A protocol, a tool or an app. Adding one is a folder, and a line in `lab/features.ts`. */
export interface Feature {
  readonly name: string;
  readonly settings?: readonly Setting[];
  /** Finds the errors and likely mistakes that a schema cannot. */
  check?(plan: Plan, report: Report): void;
  /** The same for one node. The errors of a `local` setting must be found here, since `set` runs only this. */
  checkNode?(node: NodePlan, plan: Plan, report: Report): void;
  /** For `validate`, once the startups have run: the likely mistakes in the nodes' tables. */
  doubts?(world: World): { readonly origin: Origin | undefined; readonly message: string }[];
  /** Turns what the topology says of a node into rows of its tables: names become addresses. */
  compile?(node: NodePlan, plan: Plan): Edit[];
  readonly protocols?: readonly Protocol[];
  /** The kinds of route that it makes, which others can show and redistribute. */
  readonly routeSources?: readonly RouteSource[];
  /** The switches that it reads from SYSCTLS, for `sysctl`. */
  readonly sysctls?: readonly Sysctl[];
  /** The kinds of device that it can make. */
  readonly linkKinds?: readonly LinkKind[];
  /** Sets up what a switch itself does. It is called again, with a new scope, after a `set` that is not local. */
  equip?(segment: Segment, plan: SegmentPlan, scope: Scope): void;
  /** Called at each boot of a node, once its daemons have started. */
  booted?(node: LiveNode, world: World): void;
  readonly commands?: readonly Command[];
  /** The programs that it adds to each node's shell. */
  readonly utilities?: readonly Utility[];
  readonly services?: readonly Service[];
  /** Those that must see the run from its first event. */
  readonly observers?: readonly Observer<unknown>[];
  /** What a node's name stands for from afar, if its other addresses cannot be reached from there. */
  publicAddress?(node: LiveNode): Address | undefined;
  /** Looks up a name that is no node's: an address of each family, the preferred first. Rejects with a ResolveError. */
  resolve?(context: LookUpContext, name: string, family?: Family): Promise<Address[]>;
  /** For `why`: the causes behind a loss that this feature can see, as sentences, which count as root causes. */
  explain?(loss: Loss, world: World): (string | Cause)[];
  /** For `why`: what it knows of a question. Any packets that it sends to find out belong to the scope. */
  answer?(question: Question, world: World, scope: Scope): Cause[] | Promise<Cause[]>;
  /** For `why`: what puts this node's packets at risk, even if the probe got through. */
  hazards?(node: LiveNode, world: World): string[];
  /**
   * For `wait converged`, once no daemon has had anything pending `since` then: what a node still waits for
   * that needs routes and can come, such as a lease. Unlike a daemon, it can see whether that is hopeless.
   */
  awaited?(node: LiveNode, world: World, since: Nanos): string | undefined;
  /** Runs a file as a real process. No built-in feature can, so a topology alone never starts one. */
  runNative?(path: string, node: LiveNode, world: World): StdioLauncher;
  readonly overlays?: readonly Overlay[];
  /** How its messages are shown in `hoplab decode` and the dashboard. */
  readonly dissectors?: Dissectors;
}
