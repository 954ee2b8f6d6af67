mistake: Each arrival starts the timer again, so no one is asked while the talk goes on.
fails: [orphan]
edits:
  - file: causal.ts
    replace: "if (held.length > 0) stuck.start("
    with: "if (held.length > 0) stuck.restart("
