mistake: Only the leader remembers which commands it has answered.
fails: [once]
edits:
  - file: raft.ts
    replace: latest.set(
    with: if (role === 'leader') latest.set(
