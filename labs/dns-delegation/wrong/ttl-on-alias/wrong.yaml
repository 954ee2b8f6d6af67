mistake: The alias has the short TTL, but it is the address that will change.
fails: ttl
edits:
  - { file: example.com.zone, replace: "5m  A", with: "    A" }
  - { file: example.com.zone, replace: "www    ", with: "www  5m" }
