mistake: The replica is promoted before it has applied its relay log.
fails: relay-log
edits:
  - { file: manager.ts, replace: "!covers(best.executed, best.received)", with: "false" }
