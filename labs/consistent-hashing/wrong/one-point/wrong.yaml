mistake: Each store has a single point on the ring.
fails: even
edits:
  - { file: ring.ts, replace: "VIRTUAL_NODES = 250", with: "VIRTUAL_NODES = 1" }
