mistake: A primary that does not answer the manager is taken for dead.
fails: calm
edits:
  - { file: manager.ts, replace: "if (!primary && live.includes(name)) return;", with: "" }
