mistake: A promotion goes to the back of the queue, behind those that wait for it.
fails: [promotion]
edits:
  - { file: locks.ts, replace: "if (held) lock", with: "if (false) lock" }
