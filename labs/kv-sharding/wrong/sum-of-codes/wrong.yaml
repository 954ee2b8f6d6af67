mistake: The hash is the sum of the character codes, which is blind to their places.
fails: even
edits:
  - { file: coordinator.ts, replace: "hashText(key) : 0", with: "[...key.slice(1)].reduce((sum, each) => sum + each.charCodeAt(0), 0) : 0" }
