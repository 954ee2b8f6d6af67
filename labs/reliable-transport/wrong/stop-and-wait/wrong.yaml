mistake: One segment is on its way at a time.
fails: window
edits:
  - { file: transport.ts, replace: "this.inFlight.size < this.window", with: "this.inFlight.size < 1" }
