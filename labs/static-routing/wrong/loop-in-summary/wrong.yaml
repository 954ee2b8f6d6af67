mistake: The plant's /22 has a fourth /24, which plant sends back.
fails: no-loops
edits:
  - replace: "      10.2.0.0/22: blackhole\n"
    with: ""
