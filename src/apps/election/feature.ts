import { labCommand, type LabContext, nodeCommand } from '../../feature/command.ts';
import { compareCommand, eachAlgorithm, propertyColumns } from '../../feature/compare.ts';
import type { Feature, Mark } from '../../feature/feature.ts';
import { type MessageCount, messageCounter } from '../../feature/messages.ts';
import { requireSystem } from '../../feature/setting.ts';
import type { World } from '../../feature/world.ts';
import { formatDuration, fromMilliseconds, MILLISECOND } from '../../sim/time.ts';
import { counted } from '../../text/words.ts';
import { propertyCheck } from '../workload/properties.ts';
import { MISSED_HEARTBEATS } from './leadership.ts';
import { type ElectionVerdict, isUpkeep, pollOf } from './poll.ts';
import { ALGORITHM_NAMES, checkIds, ELECTION, electionApp, idsOf } from './system.ts';

/** How many quiet spells' worth of time `wait elected` allows, beside the time for a few rounds of the ring. */
const MOST_SPELLS = 20;

interface Outcome extends MessageCount {
  readonly leader: string | null;
  readonly leaders: string[];
  /** False if the members never stopped electing. */
  readonly quiet: boolean;
  /** Milliseconds until the last member named its leader. */
  readonly latency: number;
}

function electionMessages(world: World): MessageCount {
  return world.observed(messageCounter).summary({ program: 'election', type: (type) => !isUpkeep(type) });
}

/** Waits until nothing has happened for longer than a failure takes to notice, and no member is undecided. */
async function settle({ world, scope }: LabContext, begin?: () => Promise<unknown>): Promise<Outcome> {
  const { sim } = world;
  const system = requireSystem(ELECTION, world.plan);
  const heartbeat = fromMilliseconds(system.heartbeat);
  const timeout = fromMilliseconds(system.timeout);
  const poll = world.observed(pollOf);
  const spell = 2 * (MISSED_HEARTBEATS * heartbeat + timeout);
  const start = sim.now;
  const deadline = start + MOST_SPELLS * spell + 6 * system.members.length * timeout;
  const before = electionMessages(world);
  const isQuiet = (): boolean =>
    sim.now >= Math.max(start, poll.lastActivity) + spell &&
    poll.opinions().every(({ role }) => role !== 'undecided');
  await begin?.();
  while (!isQuiet() && sim.now < deadline) await scope.sleep(heartbeat);
  const after = electionMessages(world);
  const { leader, leaders } = poll.verdict();
  return {
    leader,
    leaders,
    quiet: isQuiet(),
    latency: Math.max(0, poll.lastAnnouncement - start) / MILLISECOND,
    messages: after.messages - before.messages,
    bytes: after.bytes - before.bytes,
  };
}

function formatOutcome({ leader, leaders, quiet, latency, messages }: Outcome): string {
  const cost = `after ${formatDuration(latency * MILLISECOND)} and ${counted(messages, 'message')}`;
  if (!quiet) return `not settled, ${cost}`;
  if (leaders.length > 1) return `split brain: ${leaders.join(' and ')} each lead, ${cost}`;
  return `${leader === null ? 'the members disagree' : `${leader} leads`}, ${cost}`;
}

/** What `compare` does: have the caller call an election, or else crash the leader. */
function disturbance({ world, args }: LabContext): string[] {
  const caller = args.optional('--caller');
  if (caller !== undefined) return [`${world.node(caller).name}: elect`];
  const [[highest]] = [...idsOf(requireSystem(ELECTION, world.plan))].sort(([, a], [, b]) => b - a);
  return [`node ${highest} crash`, 'wait elected'];
}

const commands = [
  nodeCommand({
    usage: 'elect',
    summary: 'call an election, and wait until the members are quiet',
    unavailable: electionApp.missingOn,
    run: (context) => settle(context, () => electionApp.on(context.node)!.call('elect')),
    format: formatOutcome,
  }),
  labCommand({
    usage: 'wait elected',
    summary: 'advance until failures have been noticed and the elections have ended',
    run: (context) => settle(context),
    format: formatOutcome,
  }),
  labCommand({
    usage: 'show election',
    summary: 'whom each member takes for the leader',
    run: ({ world }) => world.observed(pollOf).opinions(),
  }),
  propertyCheck({
    usage: 'check election',
    summary: 'whether the living members agree on one leader, the highest of them',
    run: ({ world }) => world.observed(pollOf).verdict(),
  }),
  compareCommand({
    system: 'election',
    options: '[ALGORITHM...] [--caller NODE]',
    summary: "run each election algorithm through the leader's crash, or from one caller",
    trials: (context) => eachAlgorithm(context, 'election', ALGORITHM_NAMES),
    workload: (context) => ({ warmUp: ['wait elected'], steps: [...disturbance(context), 'check election'] }),
    columns(results, all) {
      const [{ messages, bytes, latency, leader }, verdict] = results.slice(-2) as [Outcome, ElectionVerdict];
      const upkeep = all.messages - messages;
      return { messages, bytes, upkeep, latency, leader, ...propertyColumns(verdict.properties) };
    },
  }),
];

export const election: Feature = {
  name: 'election',
  settings: [ELECTION],
  check: checkIds,
  protocols: [electionApp],
  observers: [pollOf],
  commands,
  overlays: [
    {
      name: 'election',
      applies: ({ plan }) => ELECTION.of(plan) !== undefined,
      marks(world) {
        const opinions = world.observed(pollOf).opinions();
        const marks = opinions.map(({ node, role, leader }): [string, Mark] => [
          node,
          { label: role === 'follower' ? `follows ${leader}` : role, group: leader ?? undefined },
        ]);
        return { nodes: new Map(marks) };
      },
    },
  ],
};
