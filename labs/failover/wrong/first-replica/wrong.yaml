mistake: The first replica that answers is promoted, however far behind it is.
fails: most-advanced
edits:
  - { file: manager.ts, replace: " || b.progress.transactions - a.progress.transactions", with: "" }
