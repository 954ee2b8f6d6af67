mistake: A reader joins other readers, though a writer is waiting.
fails: [order]
edits:
  - { file: locks.ts, replace: "[...holding, ...ahead]", with: "holding" }
