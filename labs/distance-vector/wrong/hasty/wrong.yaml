mistake: One lost update is taken for a death.
fails: steady
edits:
  - file: router.ts
    replace: "6 * PERIOD"
    with: "1.5 * PERIOD"
