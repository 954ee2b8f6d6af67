mistake: Hellos come faster, but the dead interval is still 40 s.
fails: silent
edits:
  - replace: ", dead: 4s"
    with: ""
