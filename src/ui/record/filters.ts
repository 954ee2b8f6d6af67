// The filters of what the recorder keeps.
import { findSegment, type Plan } from '../../feature/plan.ts';
import type { World } from '../../feature/world.ts';
import { describeEvent } from '../../sim/trace.ts';
import { destinationMac, isGroupFrame } from '../../wire/ethernet.ts';
import { type Filter, filterOf, type FrameFacts, frameFilter, type Test } from './filter-language.ts';
import { type Captured, layersOf, PORT_FIELDS, summaryOf, valuesOf } from './packets.ts';
import type { Logged } from './recorder.ts';

export { EVERYTHING, type Filter } from './filter-language.ts';

const ADDRESS_FIELDS = new Set(
  ['src', 'dst'].flatMap((end) => [`ip.${end}`, `ipv6.${end}`, `arp.${end}.proto_ipv4`]),
);

function isFor(node: string, { port, bytes }: Captured): boolean {
  const member = port?.segment.ports.find((each) => each.node === node);
  return member !== undefined && (isGroupFrame(bytes) || member.mac === destinationMac(bytes));
}

export function factsOf(plan: Plan): FrameFacts<Captured> {
  return {
    placeTest(word) {
      if (plan.nodes.has(word)) return (frame) => frame.place === word || isFor(word, frame);
      const segment = findSegment(plan, word)?.name;
      return segment === undefined
        ? undefined
        : ({ port, place }) => (port?.segment.name ?? place) === segment;
    },
    id: ({ id }) => id,
    ports: (frame) => valuesOf(frame, PORT_FIELDS),
    addresses: (frame) => valuesOf(frame, ADDRESS_FIELDS),
    protocols: (frame) => layersOf(frame).flatMap(({ protocol, quoted }) => (quoted ? [] : protocol)),
    info: (frame) => summaryOf(frame).info,
    dropReason: ({ drop }) => drop?.reason.name,
  };
}

export function packetFilter(text: string, plan: Plan): Filter<Captured> {
  return frameFilter(text, factsOf(plan));
}

function eventTest(word: string, plan: Plan): Test<Logged> {
  const name = plan.nodes.has(word) ? word : findSegment(plan, word)?.name;
  if (name !== undefined) return ({ place }) => place === name;
  const lower = word.toLowerCase();
  return (event) =>
    [event.type.topic, event.type.name, event.type.level].includes(lower) ||
    describeEvent(event).toLowerCase().includes(lower);
}

/** A word is a node, a segment, a topic, a level, or some of the event's text. */
export function eventFilter(text: string, plan: Plan): Filter<Logged> {
  return filterOf(text, (word) => eventTest(word, plan));
}

/** For completion. */
export function filterWords({ nodes, segments, features }: World): string[] {
  return [...nodes.keys(), ...segments.keys(), ...features.map(({ name }) => name), 'dropped'];
}
