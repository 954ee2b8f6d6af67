mistake: The proposer returns as soon as one acceptor has accepted.
fails: [majority]
edits:
  - file: paxos.ts
    replace: await ask(ballot, acceptors.map((acceptor) => acceptor.accept(slot, ballot, value)));
    with: |-
      const calls = acceptors.map((acceptor) => acceptor.accept(slot, ballot, value));
          await quorum(calls, 1, ({ promised }) => compareStamps(promised, ballot) === 0);
