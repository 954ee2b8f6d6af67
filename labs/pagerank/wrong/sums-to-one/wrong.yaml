mistake: It uses the other form of the formula, in which the ranks add up to 1.
fails: [ranks]
edits:
  - { file: pagerank.ts, replace: "return 1 - damping +", with: "return (1 - damping) / links.length +" }
