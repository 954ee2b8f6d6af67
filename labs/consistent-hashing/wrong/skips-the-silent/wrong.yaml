mistake: A store that does not list its keys is taken to have none.
fails: [interrupted]
edits:
  - file: rebalance.ts
    replace: "await stores.keys(store))"
    with: "await stores.keys(store).catch(() => []))"
