mistake: A guest that has left keeps its address for an hour.
fails: turnover
edits:
  - { replace: "lease: 10m", with: "lease: 1h" }
