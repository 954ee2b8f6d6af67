import { labCommand, nodeCommand, StepError } from '../../../feature/command.ts';
import type { Feature, Mark } from '../../../feature/feature.ts';
import { duration } from '../../../feature/fields.ts';
import { requireSystem } from '../../../feature/setting.ts';
import type { World } from '../../../feature/world.ts';
import { DAY, formatDuration, MILLISECOND, type Nanos } from '../../../sim/time.ts';
import { judgeProperties, propertyCheck, type PropertyVerdict } from '../../workload/properties.ts';
import { lockOn, requireMember, timeoutOf } from './client.ts';
import { ledgerOf } from './ledger.ts';
import { MUTEX, mutexApp } from './system.ts';
import { compareMutex, workloadCommand } from './workload.ts';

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
    example: 'n1: lock --hold 1s',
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
      if (!world.observed(ledgerOf).inside.has(node.name))
        throw new StepError(`${node.name} is not inside the critical section, so it has nothing to unlock`);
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
  workloadCommand,
  propertyCheck({
    usage: 'check mutex',
    summary: 'whether two were ever inside, anyone starves, or the promised order was broken',
    run({ world }): PropertyVerdict & { entries: number } {
      requireSystem(MUTEX, world.plan);
      const ledger = world.observed(ledgerOf);
      const { entries } = ledger;
      return { ...judgeProperties(ledger.violations(), entries === 0 && 'no member has entered'), entries };
    },
  }),
  compareMutex,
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
