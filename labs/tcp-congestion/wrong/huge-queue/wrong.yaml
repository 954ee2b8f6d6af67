mistake: cable gets a queue so large that nothing is lost.
fails: cable-delay
edits:
  - { replace: "queue: 34", with: "queue: 100" }
