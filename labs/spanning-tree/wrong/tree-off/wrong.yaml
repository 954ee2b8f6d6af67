mistake: attic is made fast by turning its spanning tree off.
fails: [root, fibre]
edits:
  - replace: "  attic: {}\n"
    with: "  attic: { stp: false }\n"
