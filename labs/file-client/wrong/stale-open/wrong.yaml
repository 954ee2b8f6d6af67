mistake: An open trusts the cache.
fails: [fresh]
edits:
  - { file: client.ts, replace: "await copyOf(file, 0);", with: "await copyOf(file, entry && mode === 'w' ? 0 : freshness);" }
