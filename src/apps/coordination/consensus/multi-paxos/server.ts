import {
  FailureDetector,
  type Host,
  ignoreHostError,
  LamportClock,
  majority,
  quorum,
  RpcClient,
  type RpcServer,
  serveRpc,
  type Timer,
} from '../../../../host/index.ts';
import { type Ballot, formatBallot, isBelow, type Proposal } from '../paxos/protocol.ts';
import type { ReplicaSettings, ReplicaStatus } from '../replica.ts';
import { type Acceptor, Leader } from './leader.ts';
import { Learner } from './learner.ts';
import { Log } from './log.ts';
import {
  type Batch,
  CLIENT_PORT,
  type ClientApi,
  PEER_PORT,
  type PeerApi,
  type Promised,
  type Reply,
} from './protocol.ts';

export interface ServerStatus extends ReplicaStatus {
  readonly ballot: string;
  readonly applied: number;
  readonly snapshot: number;
  /** The slots in memory. */
  readonly log: number;
  readonly keys: number;
}

/** A server is an acceptor and a learner, and runs for leader when it has heard none for a while. */
export class Server implements Acceptor {
  private readonly log: Log;
  private readonly learner: Learner;
  private readonly others: Acceptor[];
  private readonly rounds: LamportClock;
  private readonly detector: FailureDetector;
  private readonly candidacy: Timer;
  /** The server that it takes for the leader. */
  private trusted: string | undefined;
  private leader: Leader | undefined;

  constructor(
    private readonly host: Host,
    private readonly settings: ReplicaSettings,
  ) {
    const { members, timeout, snapshotEvery } = settings;
    const rpc = new RpcClient<PeerApi>(host, { port: PEER_PORT, semantics: 'maybe', deadline: timeout });
    this.log = new Log(host, snapshotEvery);
    this.learner = new Learner(host, this.log, rpc);
    this.others = members.filter((name) => name !== host.name).map((name) => rpc.to(name));
    this.rounds = new LamportClock(host.name);
    this.detector = new FailureDetector(host, {
      peers: [],
      timeout,
      onSuspect: (leader) => {
        host.log(`suspects the leader, ${leader}`);
        this.trust(undefined);
      },
    });
    this.candidacy = host.timer(() => this.campaign());
    this.awaitTurn(settings.heartbeat);
    this.serve();
  }

  /**
   * Phase 1b, for every slot from `firstSlot` on. To refuse is always safe, so it also refuses a rival of a
   * leader that it still hears, and a candidate that lacks slots which it has itself applied and let go.
   */
  async prepare(ballot: Ballot, firstSlot: number): Promise<Promised> {
    const { log } = this;
    const [, candidate] = ballot;
    const welcome = (this.trusted ?? candidate) === candidate && firstSlot > log.applied;
    if (!welcome || !isBelow(log.promised, ballot)) return { ...this.reply(false), accepted: [] };
    if (this.trusted === undefined) this.awaitTurn(this.settings.timeout);
    const accepted = [...log.accepted].filter(([slot]) => slot >= firstSlot);
    await log.promise(ballot);
    return { ...this.reply(true), accepted };
  }

  /** Phase 2b. */
  async accept(slot: number, proposal: Proposal<Batch>, chosen: number): Promise<Reply> {
    if (!this.heed(proposal.ballot, chosen)) return this.reply(false);
    await this.log.accept(slot, proposal);
    return this.reply(true);
  }

  async heartbeat(ballot: Ballot, chosen: number): Promise<Reply> {
    const granted = this.heed(ballot, chosen);
    if (granted) this.detector.heard(ballot[1]);
    return this.reply(granted);
  }

  status(): ServerStatus {
    const { log, leader, trusted } = this;
    return {
      role: leader ? 'leader' : trusted === undefined ? 'candidate' : 'follower',
      leader: trusted,
      ballot: formatBallot(log.promised),
      applied: log.applied,
      snapshot: log.lastSnapshot,
      log: log.accepted.size + log.chosen.size,
      keys: log.store.values.size,
    };
  }

  private serve(): void {
    const { host, learner } = this;
    const peers: RpcServer = serveRpc<PeerApi>(
      host,
      { port: PEER_PORT },
      {
        prepare: (ballot, firstSlot) => this.prepare(ballot, firstSlot),
        accept: (slot, proposal, chosen) => this.accept(slot, proposal, chosen),
        heartbeat: (ballot, chosen) => this.heartbeat(ballot, chosen),
        catchUp: (firstSlot) => learner.missedBy(peers.caller, firstSlot),
        piece: (snapshot, index) => learner.pieceFor(peers.caller, snapshot, index),
      },
    );
    serveRpc<ClientApi>(
      host,
      { port: CLIENT_PORT },
      {
        submit: (command) => this.leader?.submit(command) ?? { done: false, leader: this.trusted },
        peek: (key) => this.log.store.values.get(key) ?? null,
      },
    );
  }

  private reply(granted: boolean): Reply {
    return { granted, promised: this.log.promised };
  }

  /** Takes a leader's word, unless it has promised a higher ballot. */
  private heed(ballot: Ballot, chosen: number): boolean {
    const [, leader] = ballot;
    if (isBelow(ballot, this.log.promised)) return false;
    if (leader === this.host.name) return true;
    this.leader?.end(`${leader} leads`);
    if (isBelow(this.log.promised, ballot)) void this.log.promise(ballot);
    if (this.trusted !== leader) {
      this.host.log(`follows ${leader} in ballot ${formatBallot(ballot)}`);
      this.trust(leader);
    }
    this.learner.learnUpTo(chosen, ballot);
    return true;
  }

  private trust(leader: string | undefined): void {
    if (this.trusted !== undefined) this.detector.forget(this.trusted);
    this.trusted = leader;
    if (leader === undefined) return this.awaitTurn(0);
    this.detector.watch(leader);
    this.candidacy.stop();
  }

  /** Candidates take turns in the order of the members, so that they seldom duel. */
  private awaitTurn(delay: number): void {
    const { members, heartbeat } = this.settings;
    const turn = members.indexOf(this.host.name) + this.host.random.fraction();
    this.candidacy.restart(delay + (turn * heartbeat) / 2);
  }

  /**
   * Phase 1a. It asks its own acceptor last, so that a server which is cut off does not raise its promise. That
   * promise is on disk before the first proposal, so no ballot leads twice, even after a crash.
   */
  private async campaign(): Promise<void> {
    const { host, settings, log, others } = this;
    this.awaitTurn(settings.timeout);
    this.rounds.receive(log.promised[0]);
    const ballot: Ballot = [this.rounds.time, host.name];
    const firstSlot = log.applied + 1;
    const calls = others.map((acceptor) => acceptor.prepare(ballot, firstSlot));
    const promises = await quorum(calls, majority(settings.members.length) - 1, ({ granted, promised }) => {
      this.rounds.time = Math.max(this.rounds.time, promised[0]);
      return granted;
    }).catch(ignoreHostError);
    if (!promises || this.trusted !== undefined) return;
    const own = await this.prepare(ballot, firstSlot);
    if (own.granted && this.trusted === undefined && !isBelow(ballot, log.promised))
      this.lead(ballot, [own, ...promises]);
  }

  private lead(ballot: Ballot, promises: readonly Promised[]): void {
    const { host, settings, log } = this;
    host.log(`leads in ballot ${formatBallot(ballot)}, from slot ${log.applied + 1}`);
    this.trust(host.name);
    this.leader = new Leader(host, settings, log, [this, ...this.others], ballot, (reason, outbidBy) => {
      host.log(`stops leading: ${reason}`);
      this.leader = undefined;
      this.trust(undefined);
      if (!outbidBy) return;
      // The higher ballot may be only a minority's. If so, its followers will have it back at once.
      this.rounds.receive(outbidBy[0]);
      this.candidacy.restart(0);
    });
    this.leader.takeOver(promises);
  }
}
