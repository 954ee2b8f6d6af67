mistake: north keeps its own Hello interval.
fails: adjacencies
edits:
  - replace: "[north, south]"
    with: "{ north: { ospf: { hello: 5s } }, south: {} }"
