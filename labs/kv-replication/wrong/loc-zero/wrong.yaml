mistake: A `loc` of 0, or one that is no number, is taken for a missing one.
fails: [refusals]
edits:
  - file: coordinator.ts
    replace: "loc === undefined ?"
    with: "!Number(loc) ?"
