mistake: A put leaves the journal as soon as one store has it.
fails: [crash]
edits:
  - file: coordinator.ts
    replace: "putAt(store, key, value, seq)));"
    with: "putAt(store, key, value, seq).then(() => journal.delete(String(seq)))));"
