mistake: Every link is taken to cost 1.
fails: cheapest
edits:
  - file: router.ts
    replace: "(costs[iface] ?? 1)"
    with: "1"
