mistake: The reader answers before what it saw is safe from being missed.
fails: half-done
edits:
  - { file: network.yaml, replace: "readRepair: blocking", with: "readRepair: background" }
