mistake: With W = 1 an acknowledged write may be on one disk alone.
fails: copies
edits:
  - { file: cart.yaml, replace: "w: 2", with: "w: 1" }
