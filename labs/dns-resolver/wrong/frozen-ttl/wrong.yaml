mistake: Cached records keep the TTL that they came with.
fails: expiry
edits:
  - file: resolver.ts
    replace: "ttl: record.ttl - age"
    with: "ttl: age < record.ttl ? record.ttl : 0"
