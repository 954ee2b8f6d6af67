mistake: What suited the short line is used for the long one.
fails: cable-full
edits:
  - { replace: "queue: 34", with: "queue: 8" }
