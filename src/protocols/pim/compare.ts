// `compare multicast`: one stream in each mode, each in a fresh copy of the lab, and the counts that it needs.
import { type Command, labCommand, type LabContext, StepError } from '../../feature/command.ts';
import { integer } from '../../feature/fields.ts';
import type { LiveNode, Observer, World } from '../../feature/world.ts';
import { formatAddress, type Ipv4, isMulticast } from '../../wire/address.ts';
import { ETHERTYPE_IPV4, etherType } from '../../wire/ethernet.ts';
import { isLinkLocalGroup } from '../../wire/igmp.ts';
import {
  ipDestination,
  ipFragmentOffset,
  ipPayload,
  ipProtocol,
  PROTOCOL_IGMP,
  PROTOCOL_PIM,
} from '../../wire/ipv4.ts';
import { decodePim } from '../../wire/pim/decode.ts';
import { isTagged, withoutTag } from '../../wire/vlan.ts';
import { groupAddress } from '../igmp/settings.ts';
import { type Count, MAX_STREAM_LENGTH } from '../igmp/stream.ts';
import { PIM } from './router.ts';
import { PIM_ROUTER } from './settings.ts';
import { routesOf } from './show/routes.ts';

const DEFAULT_COUNT = 100;

interface Traffic {
  /** Frames, each counted on every segment that it crosses. Hellos are not among the control messages. */
  data: number;
  registers: number;
  control: number;
  /** The segments that have carried data, and the multicast routes that all routers have now. */
  segments: number;
  routes: number;
}

class TrafficCount {
  frames = { data: 0, registers: 0, control: 0 };
  readonly segments = new Set<string>();

  add(bytes: Uint8Array, segment: string): void {
    if (etherType(bytes) !== ETHERTYPE_IPV4 || ipFragmentOffset(bytes) > 0) return;
    const [protocol, destination] = [ipProtocol(bytes), ipDestination(bytes)];
    if (protocol === PROTOCOL_PIM) {
      const result = decodePim(ipPayload(bytes));
      if (!result.ok || result.value.type === 'hello') return;
      this.frames[result.value.type === 'register' && !result.value.isNull ? 'registers' : 'control']++;
    } else if (protocol !== PROTOCOL_IGMP && isMulticast(destination) && !isLinkLocalGroup(destination)) {
      this.frames.data++;
      this.segments.add(segment);
    }
  }
}

const TRAFFIC: Observer<TrafficCount> = ({ network, scope }) => {
  const count = new TrafficCount();
  network.sent.on(scope, ({ bytes }, { segment }) =>
    count.add(isTagged(bytes) ? withoutTag(bytes) : bytes, segment.name),
  );
  return count;
};

function takeTraffic(world: World): Traffic {
  const count = world.observed(TRAFFIC);
  const routers = [...world.nodes.values()].flatMap((node) => node.daemon(PIM) ?? []);
  const routes = routers.flatMap((router) => routesOf(router)).length;
  const traffic = { ...count.frames, segments: count.segments.size, routes };
  count.frames = { data: 0, registers: 0, control: 0 };
  count.segments.clear();
  return traffic;
}

/** For each row, the steps that put a router in its mode. */
function modeSteps({ world, args }: LabContext): Record<string, string[]> {
  const all = [...world.nodes.values()];
  const foreign = all.find((node) => node.daemon(PIM) && !PIM_ROUTER.of(node.plan));
  if (foreign)
    throw new StepError(`${foreign.name}'s PIM is not set in the topology, so its mode cannot be changed`);
  const routers = all.filter(({ plan }) => PIM_ROUTER.of(plan));
  if (routers.length === 0) throw new StepError('no router has `pim`');
  const hasRp = routers.some(({ plan }) => (PIM_ROUTER.of(plan) || {}).rp);
  const rp = args.optional('--rp') ?? (hasRp ? undefined : routers[0].name);
  const onEach = (...settings: string[]): string[] =>
    routers.flatMap(({ name }) => settings.map((each) => `${name}: set pim ${each}`));
  const sparse = ['mode sparse', ...(rp === undefined ? [] : [`rp "${rp}"`])];
  return {
    dense: onEach('mode dense'),
    sparse: onEach(...sparse, 'sptSwitchover true'),
    shared: onEach(...sparse, 'sptSwitchover false'),
  };
}

function membersOf({ world, args }: LabContext, group: Ipv4): LiveNode[] {
  const named = args.list('MEMBER').flatMap((names) => world.nodesNamed(names));
  const joined = [...world.nodes.values()].filter(({ kernel }) =>
    kernel?.interfaces.some((iface) => iface.isMemberOf(group)),
  );
  if (named.length + joined.length === 0)
    throw new StepError(`no node has joined ${formatAddress(group)}. Name the members after the source`);
  return named.length > 0 ? [...new Set(named)] : joined;
}

type Row = { mode: string } & Traffic & Pick<Count, 'received' | 'duplicates'>;

async function compare(context: LabContext): Promise<Row[]> {
  const { world, args } = context;
  const address = args.read('GROUP', groupAddress())!;
  const group = formatAddress(address);
  const source = world.node(args.optional('SOURCE')!).name;
  const members = membersOf(context, address).map(({ name }) => name);
  const count = args.read('-c', integer(1, MAX_STREAM_LENGTH)) ?? DEFAULT_COUNT;
  const workload = [
    'wait converged',
    'multicast traffic',
    ...members.map((name) => `${name}: multicast join ${group}`),
    'wait 5s',
    ...args.list('--during').map((step) => `${step} &`),
    `${source}: multicast send -c ${count} -i 1 ${group}`,
    'multicast traffic',
    ...members.map((name) => `${name}: multicast count ${group}`),
  ];
  const rows: Row[] = [];
  for (const [mode, steps] of Object.entries(modeSteps(context))) {
    const results = await world.experiment(world.plan.document, [...steps, ...workload]);
    const failed = results.find(({ ok }) => !ok);
    if (failed) throw new StepError(`${mode}: ${failed.command}: ${failed.error}`);
    const resultsOf = (step: string): unknown[] =>
      results.filter(({ command }) => command.endsWith(step)).map(({ result }) => result);
    const counts = resultsOf(`multicast count ${group}`) as Count[];
    const total = (key: 'received' | 'duplicates'): number =>
      counts.reduce((sum, each) => sum + each[key], 0);
    const traffic = resultsOf('multicast traffic').at(-1) as Traffic;
    rows.push({ mode, ...traffic, received: total('received'), duplicates: total('duplicates') });
  }
  return rows;
}

export const COMPARE_COMMANDS: readonly Command[] = [
  labCommand({
    usage: 'multicast traffic',
    summary:
      'the multicast data and PIM messages sent since this step was last run; its first run starts the count',
    run: ({ world }) => takeTraffic(world),
  }),
  labCommand({
    usage: 'compare multicast [-c N] [--rp ROUTER] [--during STEP] GROUP SOURCE [MEMBER...]',
    summary: "one stream's traffic in dense mode, in sparse mode, and on the shared tree alone",
    example: 'compare multicast 239.1.1.1 alice bob carol',
    run: compare,
  }),
];
