mistake: The latest reading is believed, however slow it was.
fails: [congestion]
edits:
  - { file: sync.ts, replace: "readings.reduce((a, b) => (doubt(a) < doubt(b) ? a : b))", with: "reading" }
