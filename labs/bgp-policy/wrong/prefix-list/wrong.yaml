mistake: Exports to prime are chosen by a list of the customers' prefixes.
fails: by-origin
edits:
  - replace: "export: [{ match: { community: \"65000:1\" }, action: reject }]\n        spare:"
    with: "export: [{ match: { prefix: [10.0.0.0/16, 10.1.0.0/16, 10.2.0.0/16] } }, { action: reject }]\n        spare:"
