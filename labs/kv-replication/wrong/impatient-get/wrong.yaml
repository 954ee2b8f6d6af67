mistake: A get waits for earlier puts for only four seconds.
fails: [store-down]
edits:
  - file: coordinator.ts
    replace: "line.lastPut.then(() => ask"
    with: "Promise.race([line.lastPut, host.sleep(4000)]).then(() => ask"
