mistake: A conflicting entry is overwritten, but those after it stay.
fails: [longer-log]
edits:
  - file: raft.ts
    replace: log.splice(saved.index, Infinity, saved.entry)
    with: log[saved.index] = saved.entry
