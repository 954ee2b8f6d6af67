mistake: A shared lock is given back as soon as the item has been read.
fails: [readers]
edits:
  - { file: locks.ts, replace: "      lock.holders.set(request.id, request.mode);", with: "      if (request.mode === 'exclusive') lock.holders.set(request.id, request.mode);" }
