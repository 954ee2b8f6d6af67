mistake: A server forgets its vote when it hears from the leader of the same term.
fails: [one-vote]
edits:
  - file: raft.ts
    replace: "    leader = from;\n"
    with: "    leader = from;\n    if (votedFor) save({ term });\n"
  - file: raft.ts
    replace: void propose({ term });
    with: peers.forEach(replicate);
