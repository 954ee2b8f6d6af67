mistake: A release is announced to everyone, as in Lamport's algorithm.
fails: [thrifty]
edits:
  - { file: lock.ts, replace: "      mine = undefined;\n", with: "      mine = undefined;\n      messenger.sendAll(others, { type: 'release', time: clock } as never);\n" }
  - { file: lock.ts, replace: "if (type === 'reply') stop", with: "if (type !== 'request') type === 'reply' && stop" }
