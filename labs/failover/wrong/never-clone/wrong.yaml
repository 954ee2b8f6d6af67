mistake: The old primary follows the new one, and keeps the writes that nobody else has.
fails: rejoin
edits:
  - { file: manager.ts, replace: "covers(primary.executed, received)", with: "true" }
