mistake: The dead interval is under two Hello intervals, so one lost Hello takes the radio down.
fails: drizzle
edits:
  - replace: "hello: 1s, dead: 4s"
    with: "hello: 3s, dead: 5s"
