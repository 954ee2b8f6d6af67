mistake: Any path through harbor is believed, whoever originates it.
fails: origin
edits:
  - replace: "\"_64520(_65001)+$\""
    with: "\"_64520_\""
