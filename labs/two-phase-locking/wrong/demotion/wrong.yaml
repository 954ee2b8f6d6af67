mistake: Reading what it has written turns a transaction's exclusive lock into a shared one.
fails: [own]
edits:
  - { file: locks.ts, replace: "held === 'exclusive' || held === mode", with: "held === mode" }
