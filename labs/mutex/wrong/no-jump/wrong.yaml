mistake: The counter goes up by one for each request that arrives, and does not jump past its time.
fails: [fair]
edits:
  - file: lock.ts
    replace: "clock = Math.max(clock, time);"
    with: "if (type === 'request') clock++;"
  - file: lock.ts
    replace: "(mine < time ||"
    with: "(awaited.size === 0 || mine < time ||"
