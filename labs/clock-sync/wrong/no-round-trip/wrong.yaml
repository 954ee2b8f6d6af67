mistake: The answer is taken for the time at which it arrived.
fails: [accurate]
edits:
  - { file: sync.ts, replace: "at: asked + roundTrip / 2", with: "at: asked + roundTrip" }
