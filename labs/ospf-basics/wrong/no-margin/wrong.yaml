mistake: After two lost Hellos, the dead interval runs out just as the third is due.
fails: drizzle
edits:
  - replace: "hello: 1s, dead: 4s"
    with: "hello: 1s, dead: 3s"
