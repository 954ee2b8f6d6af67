mistake: Each prepare replaces the promise, even with a lower ballot.
fails: [promise]
edits:
  - file: paxos.ts
    replace: "if (compareStamps(ballot, voteOf(slot).promised) > 0) "
    with: ""
