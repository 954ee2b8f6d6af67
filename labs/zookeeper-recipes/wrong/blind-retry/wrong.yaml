mistake: After a lost connection the worker draws a second ticket, and waits behind its first.
fails: lost-answer
edits:
  - { file: worker.ts, replace: "inDoubt = true;", with: "" }
