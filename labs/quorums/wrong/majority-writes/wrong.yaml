mistake: With R = 1, a majority of writes leaves replicas that are stale.
fails: fresh
edits:
  - { file: catalogue.yaml, replace: "w: 5", with: "w: 3" }
