// A planned change of primary, as an operator's script would make it.
import { covers, type Host, HostError, ignoreHostError, type RpcClient } from '../../../../host/index.ts';
import { type ServerApi, serverCalls, type ServerStatus } from '../protocol.ts';
import { answersOf, waitFor } from './polling.ts';

export interface SwitchoverPlan {
  readonly to: string;
  /** Its replica set. */
  readonly members: readonly string[];
  readonly gtid: boolean;
  readonly first: 'reliability' | 'availability';
  /** In milliseconds: the lag that is small enough to stop writes, and how long each of the two waits may take. */
  readonly maxLag: number;
  readonly timeout: number;
}

interface SwitchoverResult {
  readonly from: string;
  readonly to: string;
  /** In seconds: for the lag to become small, and then with no server taking writes. */
  readonly waited: number;
  readonly unavailable: number;
  /** The other replicas that now follow the new primary. */
  readonly moved: readonly string[];
}

function follows({ channels }: ServerStatus, server: string): boolean {
  return channels.some(({ source }) => source === server);
}

export class Switchover {
  private readonly rpc: RpcClient<ServerApi>;

  constructor(
    private readonly host: Host,
    private readonly plan: SwitchoverPlan,
  ) {
    this.rpc = serverCalls(host);
  }

  async run(): Promise<SwitchoverResult> {
    const { to, members, first, gtid } = this.plan;
    const statuses = await answersOf(members, (member) => this.rpc.to(member).status());
    const old = this.primaryAbove(statuses);
    const { server: from, epoch } = old;
    const careful = first === 'reliability';

    const began = this.seconds();
    if (careful) await this.awaitSmallLag(from);
    const stopped = this.seconds();
    if (careful) await this.drain(from, epoch);
    await this.rpc.to(from).demote(epoch);
    // In a hurry, the new primary has yet to apply the old one's last writes.
    const { position } = await this.rpc.to(to).promote(epoch, !careful || follows(old, to));
    const unavailable = this.seconds() - stopped;

    if (!follows(old, to)) await this.rpc.to(from).follow(epoch, { source: to, position, add: true });
    // Without GTIDs the others stay behind the old primary, which is now a relay.
    const siblings = statuses.filter(
      (each) => gtid && each.server !== to && each.channels.length === 1 && follows(each, from),
    );
    const moved = await answersOf(
      siblings.map(({ server }) => server),
      (server) => this.rpc.to(server).follow(epoch, { source: to }),
    );
    return { from, to, waited: stopped - began, unavailable, moved: moved.map(({ server }) => server) };
  }

  private primaryAbove(statuses: readonly ServerStatus[]): ServerStatus {
    const { to } = this.plan;
    const target = statuses.find(({ server }) => server === to);
    if (!target) throw new HostError('timeout', `${to} does not answer`);
    if (target.primary) throw new HostError('refused', `${to} is a primary already`);
    const old = statuses.find(({ server, primary }) => primary && follows(target, server));
    if (!old) throw new HostError('refused', `${to} does not replicate straight from a primary that answers`);
    return old;
  }

  private awaitSmallLag(from: string): Promise<void> {
    return this.waitForTarget(({ channels }) => {
      const behind = channels.find(({ source }) => source === from)?.secondsBehindMaster;
      return 1000 * (behind ?? Infinity) <= this.plan.maxLag;
    });
  }

  /** A lag of 0 says only that the relay log is empty. So this waits for all that the primary has executed. */
  private async drain(from: string, epoch: number): Promise<void> {
    const primary = this.rpc.to(from);
    try {
      const last = await primary.setReadOnly(epoch, true);
      await this.waitForTarget(({ executed }) => covers(executed, last.executed));
    } catch (error) {
      await primary.setReadOnly(epoch, false).catch(ignoreHostError);
      throw error;
    }
  }

  private waitForTarget(willDo: (status: ServerStatus) => boolean): Promise<void> {
    return waitFor(this.host, () => this.rpc.to(this.plan.to).status(), willDo, this.plan.timeout);
  }

  private seconds(): number {
    return this.host.clock.monotonic() / 1000;
  }
}
