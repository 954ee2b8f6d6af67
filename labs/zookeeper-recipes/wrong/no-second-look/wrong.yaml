mistake: A waiter takes the lock when the znode before its own goes, though that may have been another waiter.
fails: [lock]
edits:
  - file: worker.ts
    replace: "${line[place - 1]}`);"
    with: "${line[place - 1]}`);\n    if (path === '/lock') return ticket;"
