mistake: Each check throws the blocks away.
fails: [cached]
edits:
  - { file: client.ts, replace: "old?.version === attributes.version", with: "false" }
