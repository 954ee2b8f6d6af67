mistake: hq drops a /7, and half of that belongs to others.
fails: internet
edits:
  - replace: "10.0.0.0/8: blackhole"
    with: "10.0.0.0/7: blackhole"
