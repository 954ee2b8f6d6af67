import type { Host } from '../../../../host/index.ts';
import { Acceptor } from './acceptor.ts';
import { Learner } from './learner.ts';
import { Proposer } from './proposer.ts';
import { formatBallot, type PaxosSettings } from './protocol.ts';

/** What one node knows of one slot, in all its roles. */
export interface SlotRow {
  readonly slot: number;
  readonly phase?: string;
  readonly ballot?: string;
  readonly rounds?: number;
  readonly promised?: string;
  readonly acceptedIn?: string;
  readonly accepted?: string;
  readonly learned?: string;
}

/** How commands drive a node. A user's program needs only `propose`. */
interface PaxosNode {
  propose(slot: number, value: string): Promise<string>;
  learn(slot: number): Promise<string | null>;
  slots(most: number): SlotRow[];
}

export function paxosNode(host: Host, settings: PaxosSettings): PaxosNode {
  const acceptor = settings.acceptors.includes(host.name) ? new Acceptor(host, settings) : undefined;
  const proposer = settings.proposers.includes(host.name) ? new Proposer(host, settings) : undefined;
  const learner = settings.learners.includes(host.name) ? new Learner(host, settings) : undefined;

  function row(slot: number): SlotRow {
    const attempt = proposer?.attempts.get(slot);
    const vote = acceptor?.votes.get(slot);
    return {
      slot,
      phase: attempt?.phase,
      ballot: attempt?.ballot && formatBallot(attempt.ballot),
      rounds: attempt?.rounds,
      promised: vote && formatBallot(vote.promised),
      acceptedIn: vote?.accepted && formatBallot(vote.accepted.ballot),
      accepted: vote?.accepted?.value,
      learned: learner?.chosen.get(slot),
    };
  }

  return {
    propose: (slot, value) => proposer!.propose(slot, value),
    learn: (slot) => learner!.learn(slot),
    slots(most) {
      const known = [proposer?.attempts, acceptor?.votes, learner?.chosen];
      const slots = new Set(known.flatMap((bySlot) => [...(bySlot?.keys() ?? [])]));
      return [...slots]
        .sort((a, b) => a - b)
        .slice(-most)
        .map(row);
    },
  };
}
