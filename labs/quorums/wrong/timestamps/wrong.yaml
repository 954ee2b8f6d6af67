mistake: Timestamps trust bob's slow clock.
fails: clocks
edits:
  - { file: network.yaml, replace: "conflicts: version", with: "conflicts: timestamp" }
