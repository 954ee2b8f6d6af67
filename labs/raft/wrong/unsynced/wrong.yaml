mistake: Entries are written to disk, but never synced.
fails: durable
edits:
  - { file: raft.ts, replace: "await disk.sync();", with: "", all: true }
