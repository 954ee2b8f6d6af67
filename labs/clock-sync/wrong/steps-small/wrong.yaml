mistake: Once the clock is nearly right, small errors are stepped away, even backwards.
fails: [monotonic]
edits:
  - file: sync.ts
    replace: "    clock.slew(gap,"
    with: "    if (clock.monotonic() > 31000 && Math.abs(gap) < 3) return clock.step(gap);\n    clock.slew(gap,"
