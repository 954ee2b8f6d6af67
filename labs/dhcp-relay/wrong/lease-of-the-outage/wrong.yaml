mistake: The lease outlasts the outage only if that starts just after a renewal.
fails: outage
edits:
  - { replace: "149, lease: 24h", with: "149, lease: 9h" }
