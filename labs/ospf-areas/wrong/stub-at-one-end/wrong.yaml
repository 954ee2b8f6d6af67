mistake: Only the border routers call area 1 a stub, so no adjacency forms in it.
fails: [stub, reach]
edits:
  - { replace: "{ areas: { 1: { type: stub } } }", with: "true", all: true }
