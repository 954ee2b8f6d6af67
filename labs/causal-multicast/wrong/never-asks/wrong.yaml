mistake: A member waits for ever for what is missing.
fails: [orphan]
edits:
  - { file: causal.ts, replace: "messenger.sendAll(others, { type: 'ask', have: delivered });", with: "" }
