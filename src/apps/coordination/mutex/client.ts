// How commands use a member's lock. All that they do goes into the ledger.
import { type LabContext, StepError } from '../../../feature/command.ts';
import { duration } from '../../../feature/fields.ts';
import { requireSystem } from '../../../feature/setting.ts';
import type { LiveNode, World } from '../../../feature/world.ts';
import { type Deferred, deferred, ignoreHostError, Mutex } from '../../../host/index.ts';
import type { Process } from '../../../host/process.ts';
import { DAY, MILLISECOND, MINUTE, type Nanos } from '../../../sim/time.ts';
import { type Ledger, ledgerOf } from './ledger.ts';
import { MUTEX, mutexApp } from './system.ts';

/** The lock of one run of a member's program. Users on one node take turns at it. */
class LockClient {
  private readonly turns = new Mutex();
  private readonly ledger: Ledger;
  /** Set while the member is inside. */
  private unlocked: Deferred<void> | undefined;

  constructor(
    private readonly world: World,
    private readonly process: Process,
  ) {
    this.ledger = world.observed(ledgerOf);
    process.scope.onClose(() => this.ledger.leave(process.machine.name));
  }

  /** False if the program stopped or the time ran out. No request can be withdrawn, so a late grant is released. */
  lock(timeout: Nanos): Promise<boolean> {
    const { scope } = this.world;
    return scope.wait<boolean>((resolve) => {
      const timer = scope.after('lock timeout', timeout, () => resolve(false));
      const settle = (outcome: boolean): void => {
        timer.stop();
        resolve(outcome);
      };
      const entered = (): void => (timer.running ? settle(true) : this.unlock());
      void this.turns
        .run(() => (timer.running ? this.takeTurn(entered) : undefined))
        .catch(ignoreHostError)
        .then(() => settle(false));
    });
  }

  unlock(): void {
    this.unlocked?.resolve();
    this.unlocked = undefined;
  }

  private async takeTurn(entered: () => void): Promise<void> {
    const { process, ledger } = this;
    const { name } = process.machine;
    if (!process.scope.open) return;
    ledger.want(name);
    await process.call('acquire');
    if (!process.scope.open) return;
    ledger.enter(name);
    const { promise } = (this.unlocked = deferred());
    const withdraw = process.scope.onClose(() => this.unlock());
    entered();
    await promise;
    withdraw();
    if (process.scope.open) ledger.leave(name);
    await process.call('release');
  }
}

const clients = new WeakMap<Process, LockClient>();

export function lockOn(world: World, node: LiveNode): LockClient {
  const process = mutexApp.on(node)!;
  if (!clients.has(process)) clients.set(process, new LockClient(world, process));
  return clients.get(process)!;
}

export function requireMember({ plan }: World, { name }: LiveNode): void {
  if (!requireSystem(MUTEX, plan).members.includes(name))
    throw new StepError(`${name} is not a member of the mutex`);
}

export function timeoutOf({ args }: LabContext): Nanos {
  return args.read('--timeout', duration(MILLISECOND, DAY)) ?? MINUTE;
}
