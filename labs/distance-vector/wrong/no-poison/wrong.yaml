mistake: A route is advertised back to the neighbour that it came from.
fails: no-counting
edits:
  - file: router.ts
    replace: "route.iface === name ? INFINITY : route.distance"
    with: "route.distance"
