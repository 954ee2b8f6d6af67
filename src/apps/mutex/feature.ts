import type { Outcome } from '../../check/history.ts';
import { labCommand, type LabContext, nodeCommand, StepError } from '../../feature/command.ts';
import { compareCommand, eachAlgorithm, passedOn, propertyColumns } from '../../feature/compare.ts';
import type { Feature, Mark } from '../../feature/feature.ts';
import { duration } from '../../feature/fields.ts';
import { messageCounter } from '../../feature/messages.ts';
import { requireSystem } from '../../feature/setting.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { DAY, formatDuration, MILLISECOND, MINUTE, type Nanos } from '../../sim/time.ts';
import { formatCell, formatColumns } from '../../text/table.ts';
import { LOAD_OPTIONS, loadOptionsOf, runLoad } from '../workload/load.ts';
import { judgeProperties, propertyCheck, type PropertyVerdict } from '../workload/properties.ts';
import { type LoadReport, loadRows, summarizeLatency } from '../workload/report.ts';
import { lockOn } from './client.ts';
import { ledgerOf } from './ledger.ts';
import { ALGORITHM_NAMES, MUTEX, mutexApp } from './system.ts';

const DEFAULT_HOLD = 10 * MILLISECOND;

interface MutexReport extends LoadReport {
  readonly messages: number;
  readonly messagesPerEntry: number | undefined;
}

function requireMember({ plan }: World, { name }: LiveNode): void {
  if (!requireSystem(MUTEX, plan).members.includes(name))
    throw new StepError(`${name} is not a member of the mutex`);
}

function timeoutOf({ args }: LabContext): Nanos {
  return args.read('--timeout', duration(MILLISECOND, DAY)) ?? MINUTE;
}

async function runWorkload(context: LabContext): Promise<MutexReport> {
  const { world, args } = context;
  const { members } = requireSystem(MUTEX, world.plan);
  const hold = args.read('--hold', duration(0, DAY)) ?? DEFAULT_HOLD;
  const timeout = timeoutOf(context);
  const sent = (): number => world.observed(messageCounter).summary({ program: 'mutex' }).messages;
  const sentBefore = sent();
  const waits: Nanos[] = [];

  async function operate({ node }: { node: LiveNode }): Promise<Outcome> {
    requireMember(world, node);
    const client = lockOn(world, node);
    const asked = world.sim.now;
    if (!(await client.lock(timeout))) return 'failed';
    waits.push(world.sim.now - asked);
    // The world's scope, so that the lock is released even if the workload is cut short.
    await world.scope.sleep(hold);
    client.unlock();
    return 'ok';
  }

  const report = await runLoad(context, { nodes: members, operate });
  // The last release, and the answers that an early entry did not wait for, are still to be sent.
  await context.scope.sleep(waits.at(-1) ?? 0);
  const messages = sent() - sentBefore;
  const messagesPerEntry = report.ok > 0 ? messages / report.ok : undefined;
  return { ...report, latency: summarizeLatency(waits), messages, messagesPerEntry };
}

interface Role {
  readonly node: string;
  readonly state: string;
  readonly milliseconds: number;
}

function rolesOf(world: World): Role[] {
  const { inside, waiting } = world.observed(ledgerOf);
  const role = (node: string, state: string, since: Nanos): Role => ({
    node,
    state,
    milliseconds: (world.sim.now - since) / MILLISECOND,
  });
  return [
    ...[...inside].map(([node, since]) => role(node, 'inside', since)),
    ...[...waiting.values()].map(({ node, since }) => role(node, 'waiting', since)),
  ];
}

const commands = [
  nodeCommand({
    usage: 'lock [--hold TIME] [--timeout TIME]',
    summary: 'enter the critical section, and stay for a time or until `unlock`',
    unavailable: mutexApp.missingOn,
    async run(context) {
      const { world, node, args } = context;
      requireMember(world, node);
      const hold = args.read('--hold', duration(0, DAY));
      const client = lockOn(world, node);
      const asked = world.sim.now;
      const entered = await client.lock(timeoutOf(context));
      const waited = (world.sim.now - asked) / MILLISECOND;
      if (entered && hold !== undefined) await world.scope.sleep(hold).then(() => client.unlock());
      return { entered, waited };
    },
    format: ({ entered, waited }) =>
      `${entered ? 'entered' : 'gave up'} after ${formatDuration(waited * MILLISECOND)}`,
  }),
  nodeCommand({
    usage: 'unlock',
    summary: 'leave the critical section',
    unavailable: mutexApp.missingOn,
    run({ world, node }) {
      if (!world.observed(ledgerOf).inside.has(node.name)) throw new StepError(`${node.name} is not inside`);
      lockOn(world, node).unlock();
    },
  }),
  nodeCommand({
    usage: 'show lock',
    summary: "what the member's own program knows of the lock",
    unavailable: mutexApp.missingOn,
    run: ({ node }) => mutexApp.on(node)!.inspect<object>('status') ?? {},
  }),
  labCommand({
    usage: 'show mutex',
    summary: 'who is inside and who waits, and for how long',
    run({ world }) {
      requireSystem(MUTEX, world.plan);
      return rolesOf(world);
    },
  }),
  labCommand({
    usage: `workload mutex [--hold TIME] [--timeout TIME] ${LOAD_OPTIONS}`,
    summary: 'have the members enter the critical section again and again',
    run: runWorkload,
    format: (report) =>
      formatColumns([
        ...loadRows(report),
        ['messages', `${report.messages}, ${formatCell(report.messagesPerEntry)} an entry`],
      ]),
  }),
  propertyCheck({
    usage: 'check mutex',
    summary: 'whether two were ever inside, anyone starves, or the promised order was broken',
    run({ world }): PropertyVerdict & { entries: number } {
      requireSystem(MUTEX, world.plan);
      const ledger = world.observed(ledgerOf);
      return { ...judgeProperties(ledger.violations()), entries: ledger.entries };
    },
  }),
  compareCommand({
    system: 'mutex',
    options: `[ALGORITHM...] [--hold TIME] ${LOAD_OPTIONS}`,
    summary: 'run one workload on each algorithm of mutual exclusion',
    trials: (context) => eachAlgorithm(context, 'mutex', ALGORITHM_NAMES),
    workload(context) {
      const options = `${passedOn(context, '--hold')} ${loadOptionsOf(context)}`;
      return { warmUp: ['wait 10s'], steps: [`workload mutex ${options}`, 'check mutex'] };
    },
    columns(results) {
      const [{ ok, messagesPerEntry, latency }, { properties }] = results as [MutexReport, PropertyVerdict];
      return { entries: ok, messagesPerEntry, latency: latency?.mean, ...propertyColumns(properties) };
    },
  }),
];

export const mutex: Feature = {
  name: 'mutex',
  settings: [MUTEX],
  protocols: [mutexApp],
  observers: [ledgerOf],
  commands,
  overlays: [
    {
      name: 'mutex',
      applies: ({ plan }) => MUTEX.of(plan) !== undefined,
      marks: (world) => ({
        nodes: new Map<string, Mark>(
          rolesOf(world).map(({ node, state }) => [node, { label: state, group: state }]),
        ),
      }),
    },
  ],
};
