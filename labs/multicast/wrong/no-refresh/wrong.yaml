mistake: The source's router sends no state refresh, so the flood comes back.
fails: stays-pruned
edits:
  - { replace: "stateRefresh: 60s", with: "stateRefresh: false" }
