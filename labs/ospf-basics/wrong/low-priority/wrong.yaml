mistake: east loses the election, but still stands in it.
fails: election
edits:
  - replace: ", ospf: { priority: 0 }"
    with: ""
