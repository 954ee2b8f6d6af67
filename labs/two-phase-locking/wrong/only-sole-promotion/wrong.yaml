mistake: Only the one reader of an item is promoted ahead of the queue.
fails: [promotion]
edits:
  - file: locks.ts
    replace: "if (held) lock.queue.unshift"
    with: "if (held && lock.holders.size === 1) lock.queue.unshift"
