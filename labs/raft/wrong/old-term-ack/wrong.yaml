mistake: An acknowledgement counts whatever its term.
fails: stale-vote
edits:
  - file: raft.ts
    replace: "if (message.term < term)"
    with: "if (message.term < term && message.type !== 'appended')"
