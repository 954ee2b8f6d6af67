mistake: The slow link costs as much as the way round, so it shares the traffic.
fails: avoid-slow
edits:
  - replace: "cost: 500"
    with: "cost: 20"
