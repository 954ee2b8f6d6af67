mistake: A get goes straight to its store.
fails: [get-waits, linearizable]
edits:
  - { file: coordinator.ts, replace: "line.lastPut.then(", with: "Promise.resolve().then(" }
