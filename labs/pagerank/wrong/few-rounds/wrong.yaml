mistake: It stops after a fixed number of rounds.
fails: [damping]
edits:
  - { file: pagerank.ts, replace: "change * damping < 1e-5 * (1 - damping)", with: "round === 100" }
