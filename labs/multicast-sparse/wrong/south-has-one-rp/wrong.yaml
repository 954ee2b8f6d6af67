mistake: south is not told of the annex's RP, since it is not the DR.
fails: [stand-in]
edits:
  - file: network.yaml
    replace: "    loopback: 10.8.255.4\n    ospf: true\n    pim:\n      rp: { 224.0.0.0/4: 10.8.255.2, 239.100.0.0/16: 10.8.255.5 }"
    with: "    loopback: 10.8.255.4\n    ospf: true\n    pim:\n      rp: { 224.0.0.0/4: 10.8.255.2 }"
