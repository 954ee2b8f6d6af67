import {
  compareStamps,
  type Host,
  HostError,
  ignoreHostError,
  type RpcClient,
  unpack,
} from '../../../../host/index.ts';
import type { Ballot } from '../paxos/protocol.ts';
import { inPieces, MAX_BATCH } from '../replica.ts';
import type { Log, Snapshot } from './log.ts';
import { type Batch, lengthOf, MAX_BATCH_LENGTH, type Missed, type PeerApi } from './protocol.ts';

/** Brings a follower's store up to what its leader says is chosen, and helps others to catch up. */
export class Learner {
  private chosen = 0;
  private catchingUp = false;
  /** The snapshot that each peer is fetching. */
  private readonly transfers = new Map<string, { slot: number; pieces: string[] }>();

  constructor(
    private readonly host: Host,
    private readonly log: Log,
    private readonly rpc: RpcClient<PeerApi>,
  ) {}

  /** What it accepted in this leader's ballot is the chosen value. Anything else it must ask for. */
  learnUpTo(chosen: number, ballot: Ballot): void {
    const { log } = this;
    this.chosen = chosen;
    while (log.applied < chosen) {
      const proposal = log.accepted.get(log.applied + 1);
      if (!proposal || compareStamps(proposal.ballot, ballot) !== 0) return void this.catchUpWith(ballot[1]);
      log.learn(proposal.value);
    }
  }

  missedBy(peer: string, firstSlot: number): Missed {
    const { log } = this;
    if (firstSlot <= log.applied && !log.chosen.has(firstSlot)) {
      const pieces = inPieces(log.snapshot());
      this.transfers.set(peer, { slot: log.applied, pieces });
      return { snapshot: log.applied, pieces: pieces.length };
    }
    const batches: Batch[] = [];
    let length = 0;
    for (
      let slot = firstSlot;
      slot <= log.applied && batches.length < MAX_BATCH && length < MAX_BATCH_LENGTH;
      slot++
    ) {
      const batch = log.chosen.get(slot)!;
      batches.push(batch);
      for (const command of batch) length += lengthOf(command);
    }
    return { batches };
  }

  pieceFor(peer: string, snapshot: number, index: number): string {
    const transfer = this.transfers.get(peer);
    if (transfer?.slot !== snapshot)
      throw new HostError('gone', 'that snapshot has been replaced by a later one');
    if (index === transfer.pieces.length - 1) this.transfers.delete(peer);
    return transfer.pieces[index];
  }

  private async catchUpWith(leader: string): Promise<void> {
    if (this.catchingUp) return;
    this.catchingUp = true;
    const before = this.log.applied;
    let progress = true;
    while (progress && this.log.applied < this.chosen)
      progress = (await this.fetch(leader).catch(ignoreHostError)) ?? false;
    if (this.log.applied > before)
      this.host.log(`caught up with ${leader}, from slot ${before} to ${this.log.applied}`);
    this.catchingUp = false;
  }

  /** False if the leader had nothing new. */
  private async fetch(leader: string): Promise<boolean> {
    const { log } = this;
    const peer = this.rpc.to(leader, { bulk: true });
    const firstSlot = log.applied + 1;
    const missed = await peer.catchUp(firstSlot);
    if ('batches' in missed) {
      for (const batch of missed.batches.slice(log.applied + 1 - firstSlot)) log.learn(batch);
      return missed.batches.length > 0;
    }
    let packed = '';
    for (let index = 0; index < missed.pieces; index++) packed += await peer.piece(missed.snapshot, index);
    if (missed.snapshot > log.applied) log.install(unpack(packed) as Snapshot);
    this.host.log(`took ${leader}'s snapshot of slot ${missed.snapshot}`);
    return true;
  }
}
