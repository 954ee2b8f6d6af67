mistake: hq sends unused addresses back to isp.
fails: no-loops
edits:
  - replace: "      10.0.0.0/8: blackhole\n"
    with: ""
