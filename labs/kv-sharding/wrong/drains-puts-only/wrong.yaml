mistake: The mode changes when the puts have ended, though a get is still under way.
fails: [modes]
edits:
  - file: coordinator.ts
    replace: "map((line) => line.everything)"
    with: "map((line) => line.lastPut)"
