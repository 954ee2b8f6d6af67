mistake: A deposed leader answers its client with the result of whatever entry takes that index.
fails: [partition]
edits:
  - file: raft.ts
    replace: "    for (const answer of waiting.values()) answer({ done: false });\n    waiting.clear();\n"
    with: ""
