mistake: A member that has no one left to ask waits for ever.
fails: [dead]
edits:
  - file: lock.ts
    replace: "      if (awaited.size === 0) entry.resolve();\n      return"
    with: "      return"
