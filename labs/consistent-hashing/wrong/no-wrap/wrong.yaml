mistake: A key past the last point has no store.
fails: [add, even]
edits:
  - { file: ring.ts, replace: "low % points.length", with: low }
  # With few points the arc past the last one is long, so some key falls in it whatever names are drawn.
  - { file: ring.ts, replace: VIRTUAL_NODES = 250, with: VIRTUAL_NODES = 10 }
