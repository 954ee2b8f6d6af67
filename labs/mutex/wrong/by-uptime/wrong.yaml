mistake: A request carries the time since its member started, in place of a Lamport time.
fails: [fair]
edits:
  - file: lock.ts
    replace: "mine = ++clock;"
    with: "mine = host.clock.monotonic();"
  - file: lock.ts
    replace: "(mine < time ||"
    with: "(awaited.size === 0 || mine < time ||"
