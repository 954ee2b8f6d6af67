mistake: A put goes to the stores before its number is safe on disk, so a crash lets the number be used again.
fails: [late-retry]
edits:
  - file: coordinator.ts
    replace: "Promise.all([line.everything, safe])"
    with: "Promise.all([line.everything])"
