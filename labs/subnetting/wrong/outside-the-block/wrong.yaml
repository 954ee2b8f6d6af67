mistake: A /23 holds two /24s, not three.
fails: block
edits:
  - replace: "10.__NET__.1.0/25"
    with: "10.__NET__.2.0/25"
