mistake: A candidate leads when the znode before its own goes, though that may have been another follower.
fails: [election]
edits:
  - file: worker.ts
    replace: "${line[place - 1]}`);"
    with: "${line[place - 1]}`);\n    if (path === '/election') return ticket;"
