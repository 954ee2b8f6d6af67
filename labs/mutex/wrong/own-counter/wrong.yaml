mistake: The counter ignores the times that arrive, so a member that seldom asks always looks early.
fails: [fair]
edits:
  - { file: lock.ts, replace: "      clock = Math.max(clock, time);\n", with: "" }
  - { file: lock.ts, replace: "(mine < time ||", with: "(awaited.size === 0 || mine < time ||" }
