// What was multicast and delivered, as seen from outside in true time.
import { addTo } from '../../../../sim/group-by.ts';
import type { Nanos } from '../../../../sim/time.ts';
import type { Message } from '../member/interface.ts';
import type { View } from '../member/options.ts';

export interface Sent extends Message {
  readonly sender: Life;
  /** From 1, among its sender's messages. */
  readonly number: number;
  /** How many messages its sender had delivered by then. */
  readonly after: number;
  readonly time: Nanos;
  /** The member that took it on: its sender, or an outsider's contact. Undefined until one has. */
  carrier?: Life;
}

export interface Delivery {
  readonly message: Sent;
  readonly time: Nanos;
  readonly view: View | undefined;
  /** Of a publication: whether the member had subscribed to it, and whether it was notified. */
  readonly subscribed?: boolean;
  notified?: boolean;
  /** Of the member's own `take`: the item that it got. */
  took?: Sent;
}

/** One run of a member's program, from a start to a crash. An outsider has one too, in which it only sends. */
export interface Life {
  /** `a`, and then `a (life 2)`. */
  readonly name: string;
  readonly node: string;
  readonly isUp: () => boolean;
  sent: number;
  readonly deliveries: Delivery[];
  /** What it delivered that no one had sent. */
  readonly inventions: string[];
  /** An entry with no view is where it left the group. */
  readonly views: { readonly view: View | undefined; readonly time: Nanos }[];
}

export interface History {
  /** Whether members go through views, so that they owe each other less. */
  readonly hasViews: boolean;
  /** By ID, in the order of sending. */
  readonly messages: ReadonlyMap<string, Sent>;
  /** Of the members. */
  readonly lives: readonly Life[];
}

/** How a property was broken, in words, or undefined if it was kept. */
export type Property = (history: History) => string | undefined;

/** A message, for people: `"hello" from a`. */
export function quote({ text, sender }: Sent): string {
  return `"${text}" from ${sender.name}`;
}

export function currentView(life: Life): View | undefined {
  return life.views.at(-1)?.view;
}

/** What one member delivered, in all or in one view. */
export interface Sequence {
  readonly name: string;
  readonly messages: readonly Sent[];
}

/**
 * The sets of sequences that must agree, each with a name. Without views that is all of them. With views, it is
 * those of the members that went from one view to the same next one, or are still in it.
 */
export function companions({ hasViews, lives }: History): Map<string, Sequence[]> {
  const sets = new Map<string, Sequence[]>();
  for (const life of lives) {
    const byView = new Map<View | undefined, Sent[]>();
    for (const { view, message } of life.deliveries) addTo(byView, view, message);
    const add = (set: string, view: View | undefined): void =>
      addTo(sets, set, { name: life.name, messages: byView.get(view) ?? [] });
    if (!hasViews) add('', undefined);
    for (const [index, { view }] of life.views.entries()) {
      const next = life.views.at(index + 1);
      if (view && next?.view) add(`between views ${view.id} and ${next.view.id}`, view);
      else if (view && !next && life.isUp()) add(`in view ${view.id}`, view);
    }
  }
  return sets;
}
