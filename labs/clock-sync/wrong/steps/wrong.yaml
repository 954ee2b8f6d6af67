mistake: The clock is stepped.
fails: [monotonic]
edits:
  - { file: sync.ts, replace: "clock.slew(gap, Math.min(FASTEST_SLEW, Math.abs(gap) / POLL))", with: "clock.step(gap)" }
