mistake: Two lost Hellos take the radio down.
fails: drizzle
edits:
  - replace: "dead: 4s"
    with: "dead: 2s"
