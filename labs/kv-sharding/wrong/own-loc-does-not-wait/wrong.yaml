mistake: A get that has a `loc` never waits.
fails: [get-waits]
edits:
  - file: coordinator.ts
    replace: "    return get(key, store);"
    with: "    return loc === undefined ? get(key, store) : ask(store, '/get', { key });"
