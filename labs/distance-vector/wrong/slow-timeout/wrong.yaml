mistake: A neighbour is given up after 35 s, which is in time only if it goes silent long after its last message.
fails: silent
edits:
  - file: router.ts
    replace: "PERIOD = 4000"
    with: "PERIOD = 7000"
  - file: router.ts
    replace: "6 * PERIOD"
    with: "5 * PERIOD"
