mistake: A static route goes round the broken adjacency.
refused: does not let you add `routers depot routes
edits:
  - replace: "10.255.0.4\n"
    with: "10.255.0.4\n    routes: { default: core }\n"
