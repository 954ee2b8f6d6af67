mistake: A get whose `loc` is not the key's own store never waits, even under replication.
fails: [modes]
edits:
  - file: coordinator.ts
    replace: "if (!ownersOf(key).includes(store))"
    with: "if (storeOf(key, datastores) !== store)"
