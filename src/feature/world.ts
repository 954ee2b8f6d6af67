import type { Machine } from '../host/machine.ts';
import type { Network } from '../net/network.ts';
import type { Segment } from '../net/segment.ts';
import type { Scope } from '../sim/scope.ts';
import type { Simulator } from '../sim/simulator.ts';
import type { Kernel } from '../stack/kernel.ts';
import type { Address, Family } from '../wire/address.ts';
import type { StepResult } from './command.ts';
import type { Config, Edit, Origin } from './config.ts';
import type { Daemon, Feature, Protocol } from './feature.ts';
import type { Assignment, Mapping } from './document.ts';
import type { NodePlan, Plan } from './plan.ts';

export interface LiveNode {
  readonly name: string;
  readonly plan: NodePlan;
  readonly machine: Machine;
  /** Its running configuration. */
  readonly config: Config;
  /** Undefined while it is crashed. */
  readonly kernel: Kernel | undefined;
  /** The protocol's daemon, if it is running here. */
  daemon<Running extends Daemon>(protocol: Protocol<unknown, Running>): Running | undefined;
  /** Why daemons that are configured do not run, such as a port that a program holds. */
  readonly obstacles: readonly string[];
  /** The only way to change its configuration, until it next boots. Throws a ConfigError, and changes nothing. */
  apply(edits: readonly Edit[]): void;
  /** As `apply`, but the daemons hear of it only at `settle`, so that many edits in a row cost them one reading. */
  stage(edits: readonly Edit[]): void;
  settle(): void;
}

/** Something that watches a whole run from outside, such as a checker. Each lab makes its own. */
export type Observer<State> = (world: World) => State;

export interface ProgramResult {
  readonly text: string;
  readonly status: number;
  /** Why it could not run. */
  readonly error?: string;
  readonly unknownOption?: string;
}

/** All of a running lab. Commands, `why`, checks and the dashboard see it; daemons and programs never do. */
export interface World {
  readonly sim: Simulator;
  readonly network: Network;
  /** The running configuration. */
  readonly plan: Plan;
  readonly features: readonly Feature[];
  /** Open for as long as the lab lives. */
  readonly scope: Scope;
  readonly nodes: ReadonlyMap<string, LiveNode>;
  readonly segments: ReadonlyMap<string, Segment>;
  /** Throws a StepError, with a suggestion. */
  node(name: string): LiveNode;
  /** By names and globs, joined by commas: `a,b`, `r*`. Throws a StepError if there is none. */
  nodesNamed(names: string): LiveNode[];
  /** By name or alias. Throws a StepError, with a suggestion. */
  segment(name: string): Segment;
  /** The first node that has the address, or would have it if it were up. */
  ownerOf(address: Address): LiveNode | undefined;
  /** What a node's name stands for in hoplab's own hosts file, which the lab can use where nodes cannot. */
  addressOf(node: LiveNode, asker: LiveNode, family?: Family): Address | undefined;
  /** The observer's state, which is made on first use, or at the start if a feature lists it. */
  observed<State>(observer: Observer<State>): State;
  /** Runs a step as part of another. Its results are neither printed nor counted. */
  perform(line: string): Promise<StepResult[]>;
  /** Runs one of a node's commands for its shell, until the scope closes. */
  runAsProgram(
    node: LiveNode,
    words: readonly string[],
    scope: Scope,
    origin: Origin,
  ): Promise<ProgramResult>;
  /** Changes the running configuration. If the new document has errors, it rejects and nothing changes. */
  edit(change: (plan: Plan) => Assignment[], origin?: Origin): Promise<void>;
  /** Writes a real file for the user. Throws a StepError rather than replace another, unless told to. */
  writeFile(name: string, content: string, overwrite?: boolean): void;
  /** Runs steps in a fresh lab made from another document, while this one's time stands still. */
  experiment(document: Mapping, lines: readonly string[]): Promise<StepResult[]>;
}
