mistake: A get whose store does not answer is answered with 0.
fails: [store-down]
edits:
  - file: coordinator.ts
    replace: "line.lastPut.then(() => ask(store, '/get', { key }))"
    with: "line.lastPut.then(() => ask(store, '/get', { key }).catch(() => '0'))"
