mistake: The uplink is left in OSPF.
fails: quiet
edits:
  - replace: "    ospf: false\n"
    with: ""
