mistake: Only the loss of carrier ends a neighbour.
fails: silent
edits:
  - file: router.ts
    replace: "expiry.restart(TIMEOUT);"
    with: ""
