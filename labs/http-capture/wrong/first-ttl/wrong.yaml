mistake: The TTL is that of the first reply, or of the zone's file.
fails: [ttl]
edits:
  - file: answers.yaml
    replace: "ttl: __TTL_HUNDREDS__00"
    with: "ttl: __TTL_HUNDREDS__99"
