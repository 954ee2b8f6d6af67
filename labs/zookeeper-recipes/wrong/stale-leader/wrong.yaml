mistake: A leader goes on leading until it is told that its session has expired.
fails: election
edits:
  - { file: worker.ts, replace: " && zk.state === 'connected'", with: "" }
