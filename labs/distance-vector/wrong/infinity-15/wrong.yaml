mistake: A distance of 15 is taken for unreachable.
fails: cheapest
edits:
  - file: router.ts
    replace: "INFINITY = 16"
    with: "INFINITY = 15"
