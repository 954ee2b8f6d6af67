mistake: A put is answered only when every store has it.
fails: quick-put
edits:
  - { file: coordinator.ts, replace: "await safe;", with: "await lineOf(key).lastPut;" }
