import {
  familyIn,
  labCommand,
  type LabContext,
  nodeCommand,
  type NodeContext,
  StepError,
} from '../feature/command.ts';
import type { Feature } from '../feature/feature.ts';
import { byteCount, integer, oneOf, scalar, type Field, typeOfService } from '../feature/fields.ts';
import { parseDuration, parseNumber } from '../feature/units.ts';
import type { LiveNode } from '../feature/world.ts';
import { DAY, MICROSECOND, MILLISECOND, type Nanos, SECOND } from '../sim/time.ts';
import type { IcmpError } from '../stack/icmp.ts';
import type { SendOptions } from '../stack/network-layer.ts';
import { formatColumns } from '../text/table.ts';
import { noSuch } from '../text/words.ts';
import {
  type Address,
  type Family,
  familyOf,
  formatAddress,
  isIpv4,
  isMulticast,
  parseIp,
} from '../wire/address.ts';
import { ICMP_HEADER } from '../wire/icmp.ts';
import { IPV4_HEADER, MAX_IPV4_PACKET } from '../wire/ipv4.ts';
import { isLinkLocal, parseZoned } from '../wire/ipv6-address.ts';
import { type EchoOutcome, isReply, Prober } from './echo.ts';

const DEFAULT_COUNT = 4;
export const MAX_COUNT = 1_000_000;
/** Long enough for ARP to give up, and for its verdict to come back. */
export const ECHO_TIMEOUT: Nanos = 5 * SECOND;
const MAX_PINGALL_NODES = 1024;
const PINGALL_ATTEMPTS = 2;
/** How many of one node's probes are out at once, so that they do not overflow a queue by themselves. */
const PINGALL_WINDOW = 8;

interface PingResult {
  sent: number;
  received: number;
  /** In milliseconds. */
  rtts: number[];
  /** One for each request that met an error, such as `ttl exceeded from 10.0.1.1`. */
  errors: string[];
}

export function echoSize(): Field<number> {
  return byteCount(0, MAX_IPV4_PACKET - IPV4_HEADER - ICMP_HEADER);
}

/** As real ping takes it, a number of seconds; or with a unit. */
export function seconds(): Field<Nanos> {
  return scalar('seconds, from 0.000001 to a day', (written) => {
    const value = parseDuration(parseNumber(written) === undefined ? written : `${written}s`);
    return value !== undefined && value >= MICROSECOND && value <= DAY ? value : undefined;
  });
}

/** The family that a command asks for: by `-4` or `-6`, or by the address that it is to send from. */
export function familyWanted({ args }: NodeContext, option = '-I'): Family | undefined {
  const source = parseIp(args.optional(option) ?? '');
  return source === undefined ? familyIn(args) : familyOf(source);
}

export function sourceOption(context: NodeContext, destination: Address, option = '-I'): SendOptions {
  return wayTo(context, context.args.text('TARGET'), destination, context.args.optional(option));
}

/** How to send to a target: by its zone, and from the interface or the address of this name. */
export function wayTo(
  { kernel, node }: Pick<NodeContext, 'kernel' | 'node'>,
  target: string,
  destination: Address,
  name: string | undefined,
): SendOptions {
  const zone = parseZoned(target)?.zone;
  const zoned = zone === undefined ? undefined : kernel.zoneNamed(zone);
  if (zone !== undefined && !zoned)
    throw new StepError(
      noSuch(
        'interface',
        zone,
        kernel.interfaces.map((each) => each.name),
      ),
    );
  const device = name === undefined ? undefined : kernel.interface(name);
  const isOnLink = !isIpv4(destination) && (isLinkLocal(destination) || isMulticast(destination));
  const iface = isOnLink ? (zoned ?? device) : undefined;
  if (name === undefined || (device && isOnLink)) return iface ? { iface } : {};
  const onDevice = isIpv4(destination) ? device?.address : device?.ipv6?.globals.at(0)?.address;
  const source = onDevice ?? node.machine.names.known(name, familyOf(destination));
  if (!source || !kernel.owns(source))
    throw new StepError(
      `\`${name}\` is not an interface or an address of ${node.name}. The step \`${node.name}: show interfaces\` lists them.`,
    );
  return { source, iface };
}

/** An error in the words of its own family. */
export function wordsFor({ kind, from }: IcmpError): string {
  if (isIpv4(from)) return kind;
  return kind === 'fragmentation needed' ? 'packet too big' : kind.replace('ttl', 'hop limit');
}

function errorOf(outcome: EchoOutcome): string[] {
  if (outcome.kind === 'unsent') return [outcome.failure];
  const error = outcome.kind === 'answered' ? outcome.answer.error : undefined;
  if (!error) return [];
  const mtu = error.kind === 'fragmentation needed' ? ` (mtu ${error.mtu})` : '';
  return [`${wordsFor(error)}${mtu} from ${formatAddress(error.from)}`];
}

/** What is undefined takes its default. */
interface PingPlan {
  readonly count: number | undefined;
  readonly size: number | undefined;
  readonly interval: Nanos | undefined;
  readonly timeout: Nanos | undefined;
  readonly deadline: Nanos | undefined;
  readonly options: SendOptions;
}

/** `elapsed` is from the first request to the last. */
export async function sendEchoes(
  { kernel, scope }: Pick<NodeContext, 'kernel' | 'scope'>,
  destination: Address,
  { deadline, interval = SECOND, timeout = ECHO_TIMEOUT, ...plan }: PingPlan,
  heard?: (outcome: EchoOutcome) => void,
): Promise<{ outcomes: EchoOutcome[]; elapsed: Nanos }> {
  const count = plan.count ?? (deadline ? MAX_COUNT : DEFAULT_COUNT);
  const prober = new Prober(kernel, scope, plan.size);
  const probes: Promise<EchoOutcome>[] = [];
  // With a deadline, as on Linux, the count is of replies, and requests go on until they have come.
  const end = kernel.sim.now + (deadline ?? Infinity);
  const limit = deadline ? Math.min(MAX_COUNT, Math.ceil(deadline / interval)) : count;
  let replies = 0;
  function note(outcome: EchoOutcome): EchoOutcome {
    replies += Number(isReply(outcome));
    heard?.(outcome);
    return outcome;
  }
  while (probes.length < limit) {
    if (probes.length > 0) await scope.sleep(interval);
    if (replies >= count) break;
    const probe = prober.probe(destination, Math.min(timeout, end - kernel.sim.now), plan.options).then(note);
    // A failure is met below, once all have been sent.
    probe.catch(() => undefined);
    probes.push(probe);
  }
  return { outcomes: await Promise.all(probes), elapsed: (probes.length - 1) * interval };
}

async function runPing(context: NodeContext): Promise<PingResult> {
  const { args } = context;
  // To make a field takes longer than a ping does, and most options are left out.
  const read = <Value>(name: string, field: () => Field<Value>): Value | undefined =>
    args.has(name) ? args.read(name, field()) : undefined;
  const plan = {
    deadline: read('-w', seconds),
    count: read('-c', () => integer(1, MAX_COUNT)),
    interval: read('-i', seconds),
    timeout: read('-W', seconds),
    size: read('-s', echoSize),
    options: {
      ttl: read('-t', () => integer(1, 255)),
      typeOfService: read('-Q', typeOfService),
      dontFragment: read('-M', () => oneOf(['do', 'dont', 'want'])) === 'do',
    },
  };
  const destination = await context.resolve(args.text('TARGET'), familyWanted(context));
  const options = { ...sourceOption(context, destination), ...plan.options };
  const { outcomes } = await sendEchoes(context, destination, { ...plan, options });
  const rtts = outcomes.filter(isReply).map(({ rtt }) => rtt / MILLISECOND);
  return { sent: outcomes.length, received: rtts.length, rtts, errors: outcomes.flatMap(errorOf) };
}

function formatPing({ sent, received, rtts, errors }: PingResult): string {
  const sorted = rtts.toSorted((a, b) => a - b);
  const mean = rtts.reduce((sum, rtt) => sum + rtt, 0) / received;
  const spread = [sorted[0], mean, sorted.at(-1)].map((rtt) => rtt?.toFixed(3)).join('/');
  const loss = Number((100 * (1 - received / sent)).toFixed(1));
  const times = received > 0 ? `; round trip min/avg/max ${spread} ms` : '';
  const summary = `${sent} sent, ${received} received, ${loss}% lost${times}`;
  return [...new Set(errors), summary].join('\n');
}

export interface PingAllResult {
  /** How many ordered pairs were tried, and how many answered. */
  sent: number;
  received: number;
  /** For each node, whether each other one answered. */
  matrix: Record<string, Record<string, boolean>>;
  nodes: string[];
  unreachable: { from: string; to: string }[];
}

/** The targets that answer the node. */
async function reachedFrom(
  node: LiveNode,
  targets: readonly LiveNode[],
  { world, args, scope: owner }: Pick<LabContext, 'world' | 'args' | 'scope'>,
): Promise<Set<string>> {
  const reached = new Set<string>();
  if (!node.kernel) return reached;
  const prober = new Prober(node.kernel, owner);
  const remaining = targets.filter((target) => target !== node).values();
  const work = async (): Promise<void> => {
    for (const target of remaining) {
      const { name } = target;
      const address = world.addressOf(target, node, familyIn(args));
      for (
        let attempt = 0;
        address !== undefined && attempt < PINGALL_ATTEMPTS && !reached.has(name);
        attempt++
      ) {
        if (isReply(await prober.probe(address, ECHO_TIMEOUT))) reached.add(name);
      }
    }
  };
  // Nodes start at different moments, or their ARP broadcasts would collide in every queue.
  await owner.sleep(node.kernel.random('pingall').integer(0, targets.length * MILLISECOND));
  await Promise.all(Array.from({ length: PINGALL_WINDOW }, work));
  return reached;
}

async function pingAll({ world, args, scope }: LabContext): Promise<PingAllResult> {
  const all = [...world.nodes.values()];
  const hosts = all.filter(({ plan }) => plan.kind === 'host');
  const byDefault = hosts.length > 1 && !args.has('--all') ? hosts : all;
  const nodes = args.has('NODE')
    ? [...new Set(args.list('NODE').map((name) => world.node(name)))]
    : byDefault;
  if (nodes.length > MAX_PINGALL_NODES)
    throw new StepError(
      `pingall takes at most ${MAX_PINGALL_NODES} nodes. Name the ones to try, as in \`pingall alice bob\`.`,
    );
  const reached = await Promise.all(nodes.map((node) => reachedFrom(node, nodes, { world, args, scope })));
  const names = nodes.map(({ name }) => name);
  const rows = names.map((from, row) => ({
    from,
    others: names.filter((to) => to !== from),
    answered: reached[row],
  }));
  return {
    sent: names.length * (names.length - 1),
    received: reached.reduce((sum, { size }) => sum + size, 0),
    nodes: names,
    matrix: Object.fromEntries(
      rows.map(({ from, others, answered }) => [
        from,
        Object.fromEntries(others.map((to) => [to, answered.has(to)])),
      ]),
    ),
    unreachable: rows.flatMap(({ from, others, answered }) =>
      others.filter((to) => !answered.has(to)).map((to) => ({ from, to })),
    ),
  };
}

function formatPingAll({ sent, received, nodes, matrix }: PingAllResult): string {
  const cell = (from: string, to: string): string => (from === to ? '.' : matrix[from][to] ? 'ok' : 'FAIL');
  const rows = nodes.map((from) => [from, ...nodes.map((to) => cell(from, to))]);
  return `${formatColumns([['from \\ to', ...nodes], ...rows])}\n${received} of ${sent} pairs answered`;
}

export const ping: Feature = {
  name: 'ping',
  commands: [
    nodeCommand({
      usage:
        'ping [-c N] [-s BYTES] [-t TTL] [-Q TOS] [-i SECONDS] [-W SECONDS] [-w SECONDS] [-I SOURCE] [-M do|dont] [-n] [-q] [-4] [-6] [-b] TARGET',
      summary: 'send ICMP echo requests',
      example: 'alice: ping -c 3 bob',
      run: runPing,
      format: formatPing,
      exitStatus: ({ received }) => (received > 0 ? 0 : 1),
    }),
    labCommand({
      usage: 'pingall [--all] [-4] [-6] [NODE...]',
      summary: 'ping between all hosts, all nodes or the named ones, as a matrix',
      example: 'pingall alice bob',
      run: pingAll,
      format: formatPingAll,
    }),
  ],
};
