mistake: It stops when no rank changes by 0.00001 in a round, though many such rounds may still be to come.
fails: [damping]
edits:
  - file: pagerank.ts
    replace: "total + Math.abs(rank - ranks[page])"
    with: "Math.max(total, Math.abs(rank - ranks[page]))"
  - file: pagerank.ts
    replace: "change * damping < 1e-5 * (1 - damping)"
    with: "change < 1e-5"
