mistake: A routing protocol does the work.
refused: does not let you add `routers depot ospf`
edits:
  - replace: "  depot:\n"
    with: "  depot:\n    ospf: true\n"
