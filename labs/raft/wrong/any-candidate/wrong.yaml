mistake: A server votes for a candidate whose log is behind its own.
fails: behind
edits:
  - { file: raft.ts, replace: "!upToDate || ", with: "" }
