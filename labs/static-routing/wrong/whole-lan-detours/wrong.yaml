mistake: The detour takes all of the office's traffic.
fails: [detour, direct]
edits:
  - replace: "10.1.1.200/32"
    with: "10.1.1.0/24"
