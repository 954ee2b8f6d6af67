mistake: isp is told to route more.
refused: does not let you add `routers isp routes 10.0.0.0/8`
edits:
  - replace: "10.__NET__.0.0/23: core"
    with: "10.0.0.0/8: core"
