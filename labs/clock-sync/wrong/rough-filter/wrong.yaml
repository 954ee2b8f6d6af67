mistake: The latest reading is believed, unless it took half as long again as the quickest.
fails: [congestion]
edits:
  - file: sync.ts
    replace: "best = readings.reduce((a, b) => (doubt(a) < doubt(b) ? a : b));"
    with: "const quickest = Math.min(...readings.map(({ roundTrip }) => roundTrip));\n    best = readings.findLast(({ roundTrip }) => roundTrip < 1.5 * quickest)!;"
