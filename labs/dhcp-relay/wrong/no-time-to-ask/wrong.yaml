mistake: The lease ends within 15 minutes, but leaves the newcomer no time to ask again.
fails: turnover
edits:
  - { replace: "lease: 10m", with: "lease: 14m45s" }
