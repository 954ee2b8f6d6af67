mistake: The cache outlives the client's own write.
fails: [position]
edits:
  - { file: client.ts, replace: "copies.delete(open.file);", with: "" }
