mistake: Two queries and the wait for an answer take 50 s, which is in time only if frank dies long after his last report.
fails: dead-viewer
edits:
  - replace: "queryInterval: 15s, maxResponse: 5s"
    with: "queryInterval: 20s"
