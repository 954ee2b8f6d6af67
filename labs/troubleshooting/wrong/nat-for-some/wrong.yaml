mistake: Only the office and the servers are translated.
fails: everyone
edits:
  - replace: "inside: [10.0.0.0/8]"
    with: "inside: [10.1.0.0/16, 10.2.0.0/16]"
