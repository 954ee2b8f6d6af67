// A run as the plain data that its page holds. Both Node and the browser use this file.
import type { Cue } from '../../feature/cue.ts';
import type { Mark } from '../../feature/feature.ts';
import type { Nanos } from '../../sim/time.ts';
import type { Arrow } from '../record/sequence.ts';
import type { Figure } from './draw/figure.ts';
import type { Trouble } from './draw/map.ts';
import type { Plot } from './draw/plot.ts';

/** A point in a run. Many steps may end at one time, so `turn` counts up at each, and again after it. */
export interface Instant {
  readonly time: Nanos;
  readonly turn: number;
}

export function compareInstants(a: Instant, b: Instant): number {
  return a.time - b.time || a.turn - b.turn;
}

/** The end of a step on one node, a caption, or a program's failure. */
export interface Step extends Instant {
  /** Empty for a caption. */
  readonly line: string;
  readonly text: string;
  readonly error?: string;
  /** Those that it gave, which take the place of its text. */
  readonly plots?: readonly Plot[];
  readonly cue?: Cue;
  /** The name of the layer that its cue asks for. */
  readonly layer?: string;
}

/** A frame that was sent, or else dropped. */
export interface Packet extends Instant {
  readonly id: number;
  /** The node that sent it, or the node or segment that dropped it. */
  readonly place: string;
  readonly hop?: Hop;
  readonly drop?: { readonly reason: string; readonly text: string };
  readonly source: string;
  readonly destination: string;
  readonly protocol: string;
  readonly info: string;
  /** The type of the program's message that it carries. */
  readonly message?: string;
  readonly ports: readonly string[];
  readonly addresses: readonly string[];
  readonly protocols: readonly string[];
  /** Whether it is in the sequence diagram when there is no filter. */
  readonly isTalk: boolean;
  /** The lines of its decoded fields, as indexes into the replay's `fields`. */
  readonly fields: readonly number[];
  /** In base 64. */
  readonly bytes: string;
}

export interface Hop {
  readonly segment: string;
  /** The member that has its destination address. A frame for a group is for `everyone`. */
  readonly to?: string;
  readonly everyone?: true;
  readonly lasts: Nanos;
}

/** A time from which frames were left out. */
export interface Gap {
  readonly from: Instant;
  readonly to: Instant;
  readonly frames: number;
}

export interface ShownRoute {
  readonly protocol: string;
  readonly metric: number;
  readonly kind?: string;
  readonly nextHops: string;
}

/** Those of one instant, as two lists of indexes into the routing's. A route that has gone is -1. */
export interface RouteChanges extends Instant {
  readonly prefixes: readonly number[];
  readonly routes: readonly number[];
}

export interface Routing {
  /** In the order of `show route`. */
  readonly prefixes: readonly string[];
  readonly routes: readonly ShownRoute[];
  /** Without the nodes that were left out. */
  readonly changes: readonly (readonly [node: string, changes: readonly RouteChanges[]])[];
}

/** Something broke, or was mended. */
export interface Mishap extends Instant {
  /** By `partKey`. */
  readonly part: string;
  readonly trouble?: Trouble;
}

/** A node, a segment, or one node's port on a segment. No name holds a space. */
export function partKey({ node = '', segment = '' }: { node?: string; segment?: string }): string {
  return `${node} ${segment}`;
}

export interface LayerState extends Instant {
  readonly marks: readonly (readonly [part: string, mark: Mark])[];
  /** Why there is less to see than one might expect. */
  readonly remark?: string;
}

/** One of the dashboard's overlays, each time that it was seen to change. */
export interface Layer {
  readonly name: string;
  readonly states: readonly LayerState[];
}

export interface Replay {
  /** What made the run, such as its seed. */
  readonly about: string;
  readonly end: Instant;
  /** The page opens at its end, where something has failed, perhaps on one node. */
  readonly failure?: { readonly node?: string };
  readonly figure: Figure;
  /** Each segment's names: its own, and any alias. */
  readonly segments: readonly (readonly [word: string, name: string])[];
  readonly steps: readonly Step[];
  readonly packets: readonly Packet[];
  readonly fields: readonly string[];
  readonly gaps: readonly Gap[];
  /** One for each packet's ID. */
  readonly arrows: readonly Arrow[];
  readonly routing: Routing;
  readonly mishaps: readonly Mishap[];
  readonly layers: readonly Layer[];
  readonly plots: readonly Plot[];
  /** A sentence for each limit that the run went past. */
  readonly leftOut: readonly string[];
}
