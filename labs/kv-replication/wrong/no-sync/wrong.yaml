mistake: The journal is written, but never synced.
fails: [crash, late-retry]
edits:
  - { file: coordinator.ts, replace: "const safe = host.disk.sync();", with: "const safe = Promise.resolve();" }
