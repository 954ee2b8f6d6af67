mistake: dave moves to carol's address.
fails: dave
edits:
  - replace: "ip: 10.0.1.13"
    with: "ip: 10.0.1.12"
