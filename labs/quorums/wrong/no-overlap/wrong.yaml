mistake: R + W equals N, so a read and a write can miss each other.
fails: overlap
edits:
  - { file: network.yaml, replace: "r: 3", with: "r: 2" }
