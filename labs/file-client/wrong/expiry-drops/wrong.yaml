mistake: When `freshness` has passed, an open file's blocks are thrown away, whatever its version.
fails: [cached]
edits:
  - file: client.ts
    replace: "old?.version === attributes.version ?"
    with: "age === 0 && old?.version === attributes.version ?"
