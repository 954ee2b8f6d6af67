mistake: Mode a takes the end of the file from the cache, and so writes over what another host has just added.
fails: [descriptors]
edits:
  - file: client.ts
    replace: "(await copyOf(open.file, 0)).size"
    with: "(await copyOf(open.file, freshness)).size"
