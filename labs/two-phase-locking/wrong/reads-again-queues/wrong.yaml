mistake: A second read of an item queues like a first, behind a writer that waits for the first.
fails: [promotion]
edits:
  - file: locks.ts
    replace: "held === 'exclusive' || held === mode"
    with: "held === 'exclusive'"
  - file: locks.ts
    replace: "if (held) lock.queue.unshift"
    with: "if (held && mode === 'exclusive') lock.queue.unshift"
