mistake: An acceptor keeps one ballot, and reports its last promise as the ballot of its value.
fails: [highest]
edits:
  - file: paxos.ts
    replace: "if (compareStamps(ballot, voteOf(slot).promised) > 0) votes.set(String(slot), { ...voteOf(slot), promised: ballot });"
    with: |-
      const { promised, accepted } = voteOf(slot);
            if (compareStamps(ballot, promised) > 0)
              votes.set(String(slot), { promised: ballot, accepted: accepted && { ...accepted, ballot: promised } });
