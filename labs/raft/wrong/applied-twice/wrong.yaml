mistake: A command that a client sends again is applied again.
fails: once
edits:
  - { file: raft.ts, replace: "? applyOnce(entry.command)", with: "? store.perform(entry.command)" }
