mistake: The drift is never learned.
fails: [holdover]
edits:
  - { file: sync.ts, replace: "MAX_DRIFT = 500e-6", with: "MAX_DRIFT = 0" }
