mistake: The window suits the fast link, and never changes.
fails: narrow
edits:
  - { file: transport.ts, replace: "this.inFlight.size < this.window", with: "this.inFlight.size < 16" }
