mistake: backup's mask now holds its gateway, but the office too.
fails: backup
edits:
  - replace: "10.0.2.140"
    with: "10.0.2.140/16"
