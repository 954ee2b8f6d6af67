mistake: hq sends a /21 to plant, which drops only its own /22.
fails: no-loops
edits:
  - replace: "10.2.0.0/22: ["
    with: "10.2.0.0/21: ["
