mistake: Any acknowledgement is taken to answer the latest AppendEntries.
fails: late-append
edits:
  - file: raft.ts
    replace: "noteMatch(from, message.index)"
    with: "noteMatch(from, lastIndex())"
