mistake: A page may vote for itself.
fails: [tidy]
edits:
  - { file: pagerank.ts, replace: "target !== page", with: "true" }
