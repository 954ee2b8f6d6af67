mistake: A follower acknowledges entries before they are synced.
fails: [durable]
edits:
  - file: raft.ts
    replace: "return sendWhenSaved(from, { type: 'appended', ok: true, index });"
    with: |-
      messenger.send(from, { type: 'appended', term, ok: true, index });
          return disk.sync();
