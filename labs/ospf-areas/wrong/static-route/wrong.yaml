mistake: A static route takes the place of redistribution.
refused: does not let you add `routers east routes
edits:
  - replace: "loopback: 10.255.0.3"
    with: "loopback: 10.255.0.3\n    routes: { 198.51.100.0/24: factory }"
