mistake: hq uses only north.
fails: [share, failures]
edits:
  - replace: "[10.0.0.2, 10.0.0.6]"
    with: "10.0.0.2"
