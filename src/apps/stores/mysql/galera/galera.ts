// A member of a certified cluster. A transaction runs here alone, and then its rows go to all in one total order.
import {
  type Deferred,
  deferred,
  type Host,
  HostError,
  majority,
  Messenger,
} from '../../../../host/index.ts';
import { type Group, joinGroup, type View } from '../../../coordination/group/member/group.ts';
import { type Answer, PATIENCE } from '../protocol.ts';
import type { Database } from '../server/database.ts';
import type { Statement } from '../tables/statement.ts';
import { Certifier, type WriteSet } from './certifier.ts';
import { Exchange } from './exchange.ts';

/** The group's heartbeats take the port between. */
const GROUP_PORT = 4567;
const RECEIPT_PORT = 4569;
const HEARTBEAT = 250;

/** `opens` names a view whose state exchange has ended. */
type Message = WriteSet | { readonly opens: string };

/** How many write sets a member has on disk. */
interface Receipt {
  readonly type: 'receipt';
  readonly term: number;
  readonly received: number;
}

export class Galera {
  private readonly certifier: Certifier;
  private readonly exchange: Exchange;
  private readonly group: Group<Message>;
  private readonly messenger: Messenger<Receipt>;
  private readonly receipts = new Map<string, Receipt>();
  /** This member's transactions, each waiting for its GTID. */
  private readonly waiting = new Map<string, Deferred<string>>();
  private open = false;
  private proposed = 0;

  constructor(
    private readonly host: Host,
    private readonly members: readonly string[],
    private readonly database: Database,
  ) {
    this.certifier = new Certifier(host, database, (id, gtid) => this.decided(id, gtid));
    this.exchange = new Exchange(host, database, this.certifier);
    this.messenger = new Messenger<Receipt>(host, {
      port: RECEIPT_PORT,
      transport: 'udp',
      receive: (receipt, from) => this.count(receipt, from),
    });
    this.group = joinGroup<Message>(
      host,
      {
        name: 'galera',
        port: GROUP_PORT,
        members,
        delivery: 'virtual-synchrony',
        order: 'sequencer',
        heartbeat: HEARTBEAT,
      },
      { deliver: (message) => this.deliver(message), view: (view) => this.enter(view) },
    );
    host.every(HEARTBEAT, () => this.open && this.acknowledge());
  }

  /** Why it takes no writes now. */
  get obstacle(): string | undefined {
    if (this.open) return undefined;
    return this.exchange.view?.primary === false ? 'has no quorum' : 'is joining its cluster';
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
    this.propose({ ...circumstances, id, changes: trial.changes });
    this.waiting.set(id, verdict);
    const gtid = await host.timeout(PATIENCE, verdict.promise).finally(() => this.waiting.delete(id));
    return { ...answer, gtid };
  }

  /** A write set that is too long for one message has gone nowhere, so its client may be sure of that. */
  private propose(writeSet: WriteSet): void {
    try {
      this.group.multicast(writeSet);
    } catch (error) {
      if (!(error instanceof HostError) || error.code !== 'too-long') throw error;
      throw new HostError('too-large', `the transaction's rows are too large for Galera: ${error.message}`);
    }
  }

  private decided(id: string, gtid: string | undefined): void {
    const verdict = this.waiting.get(id);
    if (gtid) verdict?.resolve(gtid);
    else
      verdict?.reject(
        new HostError('conflict', 'an earlier transaction has changed the same rows. Try again'),
      );
  }

  private enter(view: View | undefined): void {
    this.exchange.view = view;
    this.open = false;
    if (!view) return;
    this.host.log(
      `its cluster is now ${view.members.join(', ')}${view.primary ? '' : ', which is no majority'}`,
    );
    if (!view.primary || view.members[0] !== this.host.name) return;
    void this.exchange.lead(view).then((done) => done && this.group.multicast({ opens: view.id }));
  }

  /**
   * What the group delivers as a view ends may come in another order on the far side of a partition. So a message
   * counts only if its view is still there a moment later.
   */
  private deliver(message: Message): void {
    const { view } = this.exchange;
    void Promise.resolve().then(() => {
      if (view !== this.exchange.view) return;
      if ('opens' in message) this.open ||= message.opens === view?.id;
      else if (this.open) this.certifier.enqueue(message);
      if (this.open) void this.acknowledge();
    });
  }

  private async acknowledge(): Promise<void> {
    const { host, certifier, exchange } = this;
    const receipt: Receipt = { type: 'receipt', term: exchange.term, received: certifier.received };
    const others = exchange.view!.members.filter((member) => member !== host.name);
    await host.disk.sync();
    this.messenger.sendAll(others, receipt);
    this.count(receipt, host.name);
  }

  private count(receipt: Receipt, member: string): void {
    this.receipts.set(member, receipt);
    const counts = [...this.receipts.values()]
      .filter(({ term }) => term === this.exchange.term)
      .map(({ received }) => received)
      .sort((a, b) => b - a);
    this.certifier.certifyUpTo(counts[majority(this.members.length) - 1] ?? 0);
  }
}
