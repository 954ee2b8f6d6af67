mistake: The checksum of a packet for the router itself is not checked.
fails: [discard]
edits:
  - file: router.ts
    replace: "    if (checksum(header) !== 0) return host.ethernet.drop(parcel.original!, 'bad checksum');\n"
    with: ""
  - file: router.ts
    replace: "    if (ttl <= 1)"
    with: "    if (checksum(header) !== 0) return;\n    if (ttl <= 1)"
