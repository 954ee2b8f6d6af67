mistake: Only the way across the ocean is timed, and only in one direction.
fails: [round-trip]
edits:
  - file: answers.yaml
    replace: "round-trip: __RTT__"
    with: "round-trip: __DELAY__"
