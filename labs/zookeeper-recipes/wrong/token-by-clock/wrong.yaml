mistake: The token is the time on the worker's own clock.
fails: [lock]
edits:
  - file: worker.ts
    replace: "return Number(held.slice(-10));"
    with: "return Math.round(host.clock.now());"
