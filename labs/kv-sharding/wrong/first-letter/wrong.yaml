mistake: Only the key's first character counts.
fails: [even, stateless]
edits:
  - { file: coordinator.ts, replace: "hashText(key) : 0", with: "0 : 0" }
