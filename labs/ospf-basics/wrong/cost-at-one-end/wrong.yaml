mistake: Only west finds the slow link dear.
fails: avoid-slow
edits:
  - replace: "    ospf: { cost: 500 }\n"
    with: ""
  - replace: "[west, south]"
    with: "{ west: { ospf: { cost: 500 } }, south: {} }"
