mistake: A key that cannot be read is passed over, and the change goes on.
fails: [interrupted]
edits:
  - file: rebalance.ts
    replace: "if (oldStoreOf(key) === store) await stores.put(storeOf(key), key, await stores.get(store, key));"
    with: "const value = await stores.get(store, key).catch(() => undefined);\n      if (value === undefined) continue;\n      await stores.put(storeOf(key), key, value);"
