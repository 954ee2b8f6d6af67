mistake: One of two concurrent writes is thrown away.
fails: both
edits:
  - { file: cart.yaml, replace: "conflicts: siblings", with: "conflicts: timestamp" }
