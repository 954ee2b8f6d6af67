mistake: Two links to one page are two votes.
fails: [tidy]
edits:
  - { file: pagerank.ts, replace: "[...new Set(targets)]", with: "targets" }
