mistake: Only the sender of a held message is asked, though it may have crashed too.
fails: [orphan]
edits:
  - file: causal.ts
    replace: "messenger.sendAll(others, { type: 'ask'"
    with: "messenger.sendAll(held.map(({ sender }) => sender), { type: 'ask'"
