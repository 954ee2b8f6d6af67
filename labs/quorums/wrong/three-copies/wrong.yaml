mistake: A majority of three copies is gone when two of them are down.
fails: two-down
edits:
  - { file: network.yaml, replace: "n: 5", with: "n: 3" }
  - { file: network.yaml, replace: "r: 3", with: "r: 2" }
  - { file: network.yaml, replace: "w: 3", with: "w: 2" }
