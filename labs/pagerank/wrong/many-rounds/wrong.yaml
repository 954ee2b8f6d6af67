mistake: It stops after 600 rounds, which is too few for d = 0.99.
fails: [damping]
edits:
  - file: pagerank.ts
    replace: "change * damping < 1e-5 * (1 - damping)"
    with: "round === 600 || change < 1e-9"
