mistake: core is the RP of only those groups that a check once tried.
fails: [other-groups]
edits:
  - replace: "224.0.0.0/4: 10.8.255.2"
    with: "225.0.0.0/8: 10.8.255.2, 239.0.0.0/8: 10.8.255.2"
    all: true
