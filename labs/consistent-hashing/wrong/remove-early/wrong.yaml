mistake: Each key is removed as soon as it is copied, while the old ring is still in force.
fails: interrupted
edits:
  - { file: rebalance.ts, replace: "leftBehind.push([store, key]);", with: "await stores.remove(store, key);" }
