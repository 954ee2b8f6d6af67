mistake: When the server's clock has been set, the clock is stepped to it, even backwards.
fails: [monotonic]
edits:
  - file: sync.ts
    replace: "    readings = [...readings.slice"
    with: "    if (wasSet) clock.step(reading.time + reading.roundTrip / 2 - clock.now());\n    readings = [...readings.slice"
