mistake: A put waits for earlier puts, but not for earlier gets.
fails: arrival
edits:
  - { file: coordinator.ts, replace: "[line.everything, safe]", with: "[line.lastPut, safe]" }
