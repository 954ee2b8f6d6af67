mistake: An acceptor that missed a prepare accepts its ballot, but does not promise it.
fails: [promise]
edits:
  - file: paxos.ts
    replace: |-
      { promised: ballot, accepted: { ballot, value } });
            const vote = voteOf(slot);
    with: |-
      { ...voteOf(slot), accepted: { ballot, value } });
            const vote = allowed ? { promised: ballot } : voteOf(slot);
