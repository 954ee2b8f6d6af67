mistake: The old prefix is preferred for a few seconds after each advertisement.
fails: [deprecated]
edits:
  - file: gw/etc/radvd.conf
    replace: "AdvPreferredLifetime 0;"
    with: "AdvPreferredLifetime 3;"
