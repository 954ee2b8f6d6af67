// Certification: a transaction runs on one member, its rows go to all in one total order, and each member comes
// to the same verdict without asking another.
import { type Deferred, deferred, DurableMap, FailureDetector, type Host, HostError, majority } from '../../../host/index.ts';
import { type Group, joinGroup } from '../../group/member/group.ts';
import { type Answer, PATIENCE } from '../protocol.ts';
import { fits, type RowChange, type Statement } from '../tables/statement.ts';
import type { Circumstances } from '../tables/transaction.ts';
import type { Database } from './database.ts';

const GROUP_PORT = 4567;
const HEARTBEAT_PORT = 4569;
/** All members log a transaction under the same GTID, so a replica can follow any of them. */
const ORIGIN = 'galera';

interface WriteSet extends Circumstances {
  readonly id: string;
  readonly changes: readonly RowChange[];
}

export class Galera {
  private readonly group: Group<WriteSet>;
  private readonly detector: FailureDetector;
  private readonly progress: DurableMap<number>;
  /** This member's transactions, each waiting for its GTID. */
  private readonly waiting = new Map<string, Deferred<string>>();
  private delivered = 0;
  private proposed = 0;

  constructor(
    private readonly host: Host,
    private readonly members: readonly string[],
    private readonly database: Database,
  ) {
    this.progress = new DurableMap(host, 'mysql.galera');
    this.detector = new FailureDetector(host, { port: HEARTBEAT_PORT, peers: members });
    this.group = joinGroup<WriteSet>(
      host,
      { name: ORIGIN, port: GROUP_PORT, members, delivery: 'atomic', order: 'sequencer' },
      { deliver: (writeSet) => this.deliver(writeSet) },
    );
  }

  /** Why it takes no writes now. */
  get obstacle(): string | undefined {
    const { detector, members } = this;
    if (detector.trusted(members).length < majority(members.length)) return 'has no quorum';
    return detector.suspects(members[0]) ? `cannot reach the sequencer, ${members[0]}` : undefined;
  }

  async execute(statements: readonly Statement[]): Promise<Answer> {
    const { host, database } = this;
    const circumstances = database.circumstances();
    const trial = database.begin(circumstances);
    trial.run(statements);
    trial.undoRows();
    const answer = { ...trial.effect, server: host.name };
    if (trial.changes.length === 0) return answer;

    const id = `${host.name}.${host.life}.${++this.proposed}`;
    const verdict = deferred<string>();
    this.group.multicast({ ...circumstances, id, changes: trial.changes });
    this.waiting.set(id, verdict);
    const gtid = await host.timeout(PATIENCE, verdict.promise).finally(() => this.waiting.delete(id));
    await database.source.committed();
    return { ...answer, gtid };
  }

  private deliver(writeSet: WriteSet): void {
    // After a restart the group delivers everything again.
    if (++this.delivered <= (this.progress.get('certified') ?? 0)) return;
    this.progress.set('certified', this.delivered);
    const verdict = this.waiting.get(writeSet.id);
    if (this.certify(writeSet)) {
      const gtid = this.database.originate(ORIGIN, writeSet.changes, writeSet);
      verdict?.resolve(gtid);
    } else {
      verdict?.reject(new HostError('conflict', 'an earlier transaction has changed the same rows; try again'));
    }
  }

  /** The first to commit wins: each row must be as the transaction saw it, and its keys still free. */
  private certify(writeSet: WriteSet): boolean {
    const { database } = this;
    const transaction = database.begin(writeSet);
    try {
      transaction.run(writeSet.changes);
    } catch (error) {
      if (error instanceof HostError) return false;
      throw error;
    }
    const unchanged = writeSet.changes.every(
      ({ before }, index) => !before || fits(transaction.changes[index].before!, before),
    );
    if (!unchanged) transaction.undoRows();
    return unchanged;
  }
}
