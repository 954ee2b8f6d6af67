mistake: Each LAN of the annex has its own route.
fails: summary
edits:
  - replace: "1.128/25: annex"
    with: "1.128/26: annex\n      10.__NET__.1.224/28: annex"
