mistake: It waits for only one acknowledgement from each neighbour.
fails: [all-reliable]
edits:
  - file: router.ts
    replace: "neighbour.owed.set(origin, now());"
    with: "neighbour.owed = new Map([[origin, now()]]);"
