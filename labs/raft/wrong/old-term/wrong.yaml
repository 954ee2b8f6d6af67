mistake: A leader commits any entry that a majority has, even one of an earlier term.
fails: old-term
edits:
  - { file: raft.ts, replace: "if (log[agreed].term === term) commit(agreed);", with: "commit(agreed);" }
  - { file: raft.ts, replace: "void propose({ term });", with: "noteMatch(host.name, lastIndex());" }
