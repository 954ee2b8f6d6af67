import { app, callWithin, lookAt, members, programFile } from '../../../feature/app.ts';
import { labCommand, type LabContext, nodeCommand, StepError } from '../../../feature/command.ts';
import type { Feature } from '../../../feature/feature.ts';
import { duration, integer, milliseconds, oneOf, section } from '../../../feature/fields.ts';
import { oncePerPlan } from '../../../feature/plan.ts';
import { requireNodes, rolesOverlay } from '../../../feature/roles.ts';
import { requireSystem, setting } from '../../../feature/setting.ts';
import type { LiveNode, Observer, World } from '../../../feature/world.ts';
import { ignoreHostError } from '../../../host/index.ts';
import { DAY, MILLISECOND, type Nanos, SECOND } from '../../../sim/time.ts';
import { LOAD_OPTIONS, runLoad } from '../../workload/load.ts';
import { formatLoad, type LoadReport } from '../../workload/report.ts';
import { agreement, checkConsensus } from '../agreement.ts';
import { LONGEST_SETTING, warnIfEven } from '../cluster.ts';
import { paxosNode, type SlotRow } from './program.ts';
import type { PaxosSettings } from './protocol.ts';

const ROLES = ['proposers', 'acceptors', 'learners'] as const;
const SHOWN_SLOTS = 10;
/** So that a proposal fits in a datagram, however it is escaped. */
const LONGEST_VALUE = 10_000;
const DEFAULT_TIMEOUT = 10 * SECOND;
/** How often a workload goes back to one of the latest few slots, which must still have the same value. */
const REVISITS = { chance: 0.25, reach: 5 };

const PAXOS = setting('system', 'paxos', 'single-decree Paxos', () =>
  section({
    members: members().optional(),
    proposers: members().optional(),
    acceptors: members().optional(),
    learners: members().optional(),
    backoff: milliseconds(0, LONGEST_SETTING).default(100),
    think: milliseconds(0, LONGEST_SETTING).default(0),
    bug: oneOf(['unsynced-promise']).optional(),
    program: programFile(),
  }),
);

/** A role that is not listed falls to the members. */
const settingsOf = oncePerPlan((plan): PaxosSettings | undefined => {
  const written = PAXOS.of(plan);
  if (!written) return undefined;
  const {
    members: all = [],
    proposers = all,
    acceptors = all,
    learners = all,
    backoff,
    think,
    bug,
  } = written;
  return { proposers, acceptors, learners, backoff, think, bug };
});

const node = app({
  name: 'paxos',
  program: paxosNode,
  deploy({ name }, plan) {
    const settings = settingsOf(plan);
    if (!settings || !ROLES.some((role) => settings[role].includes(name))) return undefined;
    return { settings, file: PAXOS.of(plan)!.program };
  },
});

function deployed(world: World): PaxosSettings {
  requireSystem(PAXOS, world.plan);
  return settingsOf(world.plan)!;
}

function requireRole(world: World, { name }: LiveNode, role: (typeof ROLES)[number]): void {
  const names = deployed(world)[role];
  if (!names.includes(name))
    throw new StepError(`${name} is not one of the ${role}: ${names.join(', ') || 'none'}`);
}

/** The values proposed for each slot, and the first slot that no workload has seen decided. */
const proposals: Observer<{ bySlot: Map<number, Set<string>>; frontier: number }> = () => ({
  bySlot: new Map(),
  frontier: 1,
});

/** Gives what the proposer says is chosen, or null if it does not know in time. The checker sees both ends. */
async function propose(
  context: LabContext,
  on: LiveNode,
  slot: number,
  value: string,
  timeout: Nanos,
): Promise<unknown> {
  const { world, scope } = context;
  requireRole(world, on, 'proposers');
  if (value.length > LONGEST_VALUE)
    throw new StepError(`a value may have at most ${LONGEST_VALUE} characters`);
  const { bySlot } = world.observed(proposals);
  const proposed = (bySlot.get(slot) ?? new Set<string>()).add(value);
  bySlot.set(slot, proposed);
  const judge = (chosen: unknown): unknown => {
    if (proposed.has(chosen as string)) world.observed(agreement).decided('paxos', on.name, slot, chosen);
    else world.observed(agreement).invented('paxos', on.name, slot, chosen);
    return chosen;
  };
  const answer = node.on(on)!.call('propose', slot, value).then(judge, ignoreHostError);
  return (await callWithin(scope, timeout, answer))?.value ?? null;
}

function runWorkload(context: LabContext): Promise<LoadReport> {
  const state = context.world.observed(proposals);
  return runLoad(context, {
    nodes: deployed(context.world).proposers,
    async operate({ node: on, random }) {
      const back = random.chance(REVISITS.chance) ? random.integer(1, REVISITS.reach) : 0;
      const slot = Math.max(1, state.frontier - back);
      if ((await propose(context, on, slot, `${on.name}-${slot}`, DEFAULT_TIMEOUT)) === null)
        return 'unknown';
      state.frontier = Math.max(state.frontier, slot + 1);
      return 'ok';
    },
  });
}

function slotOf({ args }: LabContext): number {
  return args.read('--slot', integer(1, 1_000_000_000)) ?? 1;
}

function slotsOn(on: LiveNode, most: number): SlotRow[] {
  return lookAt<SlotRow[]>(node, on, 'slots', most) ?? [];
}

function formatChosen({ slot, chosen }: { slot: number; chosen: unknown }): string {
  return `slot ${slot}: ${chosen === null ? 'no value is known to be chosen' : `${JSON.stringify(chosen)} is chosen`}`;
}

/** What a node is doing in its latest slot. */
function activityOf(on: LiveNode): string {
  const { phase, ballot, promised, learned } = slotsOn(on, 1)[0] ?? {};
  if (learned !== undefined) return `learned ${learned}`;
  if (phase !== undefined) return `${phase} ${ballot ?? ''}`;
  return promised === undefined ? 'idle' : `promised ${promised}`;
}

export const paxos: Feature = {
  name: 'paxos',
  settings: [PAXOS],
  check(plan, report) {
    const settings = settingsOf(plan);
    if (!settings) return;
    if (settings.proposers.length === 0 || settings.acceptors.length === 0)
      report.error(PAXOS.pathIn(plan), 'Paxos needs `members`, or `proposers` and `acceptors`');
    else warnIfEven(settings.acceptors.length, PAXOS.pathIn(plan), report);
  },
  protocols: [node],
  observers: [agreement],
  overlays: [rolesOverlay(node, activityOf)],
  commands: [
    checkConsensus,
    nodeCommand({
      usage: 'propose VALUE [--slot N] [--timeout TIME]',
      summary: 'run Paxos until a value is chosen, which may be another',
      unavailable: node.missingOn,
      async run(context) {
        const { args } = context;
        const slot = slotOf(context);
        const timeout = args.read('--timeout', duration(MILLISECOND, DAY)) ?? DEFAULT_TIMEOUT;
        return { slot, chosen: await propose(context, context.node, slot, args.text('VALUE'), timeout) };
      },
      format: formatChosen,
    }),
    nodeCommand({
      usage: 'learn [--slot N]',
      summary: 'ask the acceptors of Paxos what is chosen',
      unavailable: node.missingOn,
      async run(context) {
        requireRole(context.world, context.node, 'learners');
        const slot = slotOf(context);
        const chosen = await node.on(context.node)!.call('learn', slot).catch(ignoreHostError);
        return { slot, chosen: chosen ?? null };
      },
      format: formatChosen,
    }),
    nodeCommand({
      usage: 'show paxos',
      summary: 'what the node has proposed, promised, accepted and learned in the latest slots',
      unavailable: node.missingOn,
      run: (context) => slotsOn(context.node, SHOWN_SLOTS),
    }),
    labCommand({
      usage: 'show paxos',
      summary: "each node's latest slot",
      run: ({ world }) =>
        requireNodes(node, world).map((each) => ({ node: each.name, ...slotsOn(each, 1)[0] })),
    }),
    labCommand({
      usage: `workload paxos ${LOAD_OPTIONS}`,
      summary: 'have the proposers race for one slot after another',
      run: runWorkload,
      format: formatLoad,
    }),
  ],
};
