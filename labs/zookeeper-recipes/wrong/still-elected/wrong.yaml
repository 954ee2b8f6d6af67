mistake: A leader whose session has expired takes itself for the leader again in its new session.
fails: [election]
edits:
  - file: worker.ts
    replace: "    elected = false;\n    ready"
    with: "    ready"
