mistake: The hosts' LANs are taken out of OSPF, so no one hears of them.
fails: reach
edits:
  - replace: "ospf: { passive: true }"
    with: "ospf: false"
    all: true
