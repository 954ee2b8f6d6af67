// What only the lab can show: the whole topology, its switches, and the drops and events of every place.
import { type Command, labCommand, nodeCommand, StepError } from '../../feature/command.ts';
import type { Feature } from '../../feature/feature.ts';
import type { NodePlan } from '../../feature/plan.ts';
import { formatBandwidth } from '../../feature/units.ts';
import type { World } from '../../feature/world.ts';
import { Lan } from '../../net/lan.ts';
import type { DropTally } from '../../net/network.ts';
import type { Segment } from '../../net/segment.ts';
import { bridgesOf } from '../../protocols/switching/bridge.ts';
import { learnedRows } from '../../protocols/switching/show/commands.ts';
import { formatDuration, SECOND } from '../../sim/time.ts';
import { describeEvent, type TraceEvent } from '../../sim/trace.ts';
import { observedPlan } from '../../topology/plan/observed.ts';
import { formatPrefix } from '../../wire/address.ts';
import { formatMac } from '../../wire/ethernet.ts';
import { SKIPS, warningsOf } from '../warnings.ts';

function topology(world: World): object {
  const nodes = [...world.nodes.values()].map(({ name, plan, kernel, machine }) => ({
    name,
    kind: plan.kind,
    state: kernel ? (machine.paused ? 'paused' : 'up') : 'crashed',
    segments: plan.interfaces.flatMap(({ wire }) => wire?.name ?? []),
  }));
  const segments = [...observedPlan(world).segments.values()].map(
    ({ name, kind, subnet, ipv6Subnet, medium, members }) => ({
      name,
      kind,
      state: world.segment(name).up ? 'up' : 'down',
      subnet: subnet === undefined ? null : formatPrefix(subnet),
      ipv6Subnet: ipv6Subnet && formatPrefix(ipv6Subnet),
      delay: formatDuration(medium.delay),
      bandwidth: formatBandwidth(medium.bandwidth),
      loss: medium.loss || undefined,
      qdisc: medium.qdisc?.kind,
      members: members.map(({ node }) => node.name),
    }),
  );
  return { nodes, segments };
}

function macRows(world: World, segments: Iterable<Segment>): object[] {
  return [...segments]
    .filter((segment) => segment instanceof Lan)
    .flatMap((lan) =>
      lan.macTable().map(([mac, { port, seenAt }]) => ({
        lan: lan.name,
        mac: formatMac(mac),
        port: port.node,
        age: (world.sim.now - seenAt) / SECOND,
      })),
    );
}

function segmentsOf(world: World, node: NodePlan): Segment[] {
  return node.interfaces.flatMap(({ wire }) => (wire ? world.segment(wire.name) : []));
}

function dropRow({ place, reason, count, time, data }: DropTally): object {
  return { place, reason: reason.name, count, time: time / SECOND, latest: reason.describe(data) };
}

function logRows(events: readonly TraceEvent[], topic: string | undefined): object[] {
  return events
    .filter(({ type }) => topic === undefined || type.topic === topic.toLowerCase())
    .map((event) => ({
      time: event.time / SECOND,
      place: event.place,
      topic: event.type.topic,
      event: event.type.name,
      message: describeEvent(event),
    }));
}

const topologyCommand = {
  summary: 'every node and segment, and its state',
  run: ({ world }: { world: World }): object => topology(world),
};

const commands: Command[] = [
  labCommand({ usage: 'show topology', ...topologyCommand }),
  nodeCommand({ usage: 'show topology', ...topologyCommand }),
  labCommand({
    usage: 'show mac [LAN]',
    summary: 'the addresses that switches have learned',
    example: 'show mac home',
    run({ world, args }) {
      if (!args.has('LAN')) {
        const ofSwitches = [...world.nodes.values()].flatMap(({ kernel }) =>
          kernel ? learnedRows(kernel) : [],
        );
        return [...macRows(world, world.segments.values()), ...ofSwitches];
      }
      const segment = world.segment(args.text('LAN'));
      if (!(segment instanceof Lan)) throw new StepError(`${segment.name} is a link, and has no switch`);
      return macRows(world, [segment]);
    },
  }),
  nodeCommand({
    usage: 'show mac',
    summary: 'the addresses that a switch has learned; on another node, the switches of its LANs',
    run: ({ world, node, kernel }) =>
      bridgesOf(kernel).length > 0 ? learnedRows(kernel) : macRows(world, segmentsOf(world, node.plan)),
  }),
  labCommand({
    usage: 'show warnings [TEXT]',
    summary: 'the likely mistakes in the running configuration, or those that mention TEXT',
    example: 'show warnings ospf',
    run: ({ world, args }) =>
      warningsOf(world)
        .map(({ message }) => message)
        .filter((message) => message.includes(args.optional('TEXT') ?? '')),
  }),
  labCommand({
    usage: 'show drops',
    summary: 'the frames dropped anywhere, by place and reason',
    run: ({ world }) => world.network.drops().map(dropRow),
  }),
  nodeCommand({
    usage: 'show drops',
    summary: 'the frames dropped at the node and on its segments, by reason',
    run({ world, node }) {
      const places = new Set([node, ...segmentsOf(world, node.plan)].map(({ name }) => name));
      return [...places].flatMap((place) => world.network.drops(place)).map(dropRow);
    },
  }),
  labCommand({
    usage: 'show log [TOPIC] [--latest]',
    summary: "the latest events of every node and segment; with --latest, only among the lab's last 1,000",
    example: 'show log fault',
    run({ world, args }) {
      const { trace } = world.sim;
      return logRows(args.has('--latest') ? trace.latest() : trace.log(), args.optional('TOPIC'));
    },
  }),
  nodeCommand({
    usage: 'show log [TOPIC]',
    summary: "the node's latest events",
    example: 'r1: show log ospf',
    run: ({ world, node, args }) => logRows(world.sim.trace.log(node.name), args.optional('TOPIC')),
  }),
];

export const overview: Feature = { name: 'overview', commands, observers: [SKIPS] };
