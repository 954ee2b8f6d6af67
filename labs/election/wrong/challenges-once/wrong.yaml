mistake: A member holds an election only when it starts. When the heartbeats stop, it just takes the lead.
fails: [answered]
edits:
  - file: elect.ts
    replace: "host.timer(elect)"
    with: "host.timer(() => (leader === undefined ? elect() : win()))"
