import {
  type Host,
  ignoreHostError,
  LamportClock,
  majority,
  quorum,
  RpcClient,
  type Stub,
} from '../../../../host/index.ts';
import { power } from '../../../../sim/math.ts';
import {
  ACCEPTOR_PORT,
  type AcceptorApi,
  type Ballot,
  formatBallot,
  highest,
  isBelow,
  type PaxosSettings,
  type Vote,
} from './protocol.ts';

const ROUND_FILE = 'paxos/round';
/** The back-off doubles with each refusal, up to this many times the first. */
const MOST_BACKOFF = 16;

/** How far a proposer has got with a slot. */
interface Attempt {
  phase: 'preparing' | 'accepting' | 'backing off' | 'done';
  ballot?: Ballot;
  rounds: number;
}

export class Proposer {
  readonly attempts = new Map<number, Attempt>();
  private readonly outcomes = new Map<number, Promise<string>>();
  private readonly acceptors: Stub<AcceptorApi>[];
  private readonly rounds: LamportClock;

  constructor(
    private readonly host: Host,
    private readonly settings: PaxosSettings,
  ) {
    const rpc = new RpcClient<AcceptorApi>(host, {
      port: ACCEPTOR_PORT,
      transport: 'udp',
      semantics: 'at-least-once',
      retry: 250,
      deadline: 2000,
    });
    this.acceptors = settings.acceptors.map((name) => rpc.to(name));
    this.rounds = new LamportClock(host.name, Number(host.disk.readText(ROUND_FILE) ?? 0));
  }

  /** Resolves with the value that is chosen, which may be another's. It keeps trying until it knows. */
  propose(slot: number, value: string): Promise<string> {
    if (!this.outcomes.has(slot)) this.outcomes.set(slot, this.persist(slot, value));
    return this.outcomes.get(slot)!;
  }

  private async persist(slot: number, wish: string): Promise<string> {
    const { host } = this;
    const attempt: Attempt = { phase: 'preparing', rounds: 0 };
    this.attempts.set(slot, attempt);
    for (;;) {
      const chosen = await this.round(slot, wish, attempt).catch(ignoreHostError);
      if (chosen !== undefined) return chosen;
      attempt.phase = 'backing off';
      host.log(`slot ${slot}: ${formatBallot(attempt.ballot!)} found no majority`);
      const longest = this.settings.backoff * Math.min(power(2, attempt.rounds - 1), MOST_BACKOFF);
      await host.sleep(host.random.fraction() * longest);
    }
  }

  private async round(slot: number, wish: string, attempt: Attempt): Promise<string> {
    const { host } = this;
    const ballot = await this.nextBallot();
    Object.assign(attempt, { phase: 'preparing', ballot, rounds: attempt.rounds + 1 });
    host.log(`slot ${slot}: prepares ${formatBallot(ballot)}`);
    const promises = await this.ask(ballot, (acceptor) => acceptor.prepare(slot, ballot));

    // The heart of Paxos: what may have been chosen already goes before the proposer's own wish.
    const value = highest(promises.map(({ accepted }) => accepted))?.value ?? wish;
    attempt.phase = 'accepting';
    if (this.settings.think > 0) await host.sleep(this.settings.think);
    host.log(`slot ${slot}: proposes "${value}" in ${formatBallot(ballot)}`);
    await this.ask(ballot, (acceptor) => acceptor.accept(slot, { ballot, value }));
    attempt.phase = 'done';
    return value;
  }

  /** The round goes to disk first: used again after a crash, one ballot could carry two values. */
  private async nextBallot(): Promise<Ballot> {
    const ballot = this.rounds.stamp();
    this.host.disk.write(ROUND_FILE, String(ballot[0]));
    await this.host.disk.sync();
    return ballot;
  }

  /** The votes of a majority that granted the request. Throws a HostError if there is none. */
  private ask(ballot: Ballot, request: (acceptor: Stub<AcceptorApi>) => Promise<Vote>): Promise<Vote[]> {
    return quorum(this.acceptors.map(request), majority(this.acceptors.length), ({ promised }) => {
      this.rounds.time = Math.max(this.rounds.time, promised[0]);
      return !isBelow(ballot, promised);
    });
  }
}
