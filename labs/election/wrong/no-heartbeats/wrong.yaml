mistake: No one watches the leader.
fails: [crash]
edits:
  - { file: elect.ts, replace: "host.timer(elect)", with: "host.timer(() => {})" }
