mistake: After any failure the new copies are removed, even if the new ring is in force.
fails: [interrupted]
edits:
  - file: rebalance.ts
    replace: "  for (const [store, key] of leftBehind) await stores.remove(store, key);"
    with: "  try {\n    for (const [store, key] of leftBehind) await stores.remove(store, key);\n  } catch (error) {\n    for (const [, key] of leftBehind) await stores.remove(storeOf(key), key);\n    throw error;\n  }"
