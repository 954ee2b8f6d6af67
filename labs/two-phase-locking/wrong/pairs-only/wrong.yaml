mistake: Only a cycle of two is looked for.
fails: [ring]
edits:
  - { file: locks.ts, replace: "for (const blocker of blockers) reached", with: "if (id === start) for (const blocker of blockers) reached" }
