mistake: Updates go out every 1.5 s, but not to the hosts' LANs, so the total is low.
fails: quiet
edits:
  - file: router.ts
    replace: "host.every(PERIOD, advertise)"
    with: "host.every(1500, advertise)"
  - file: router.ts
    replace: "      if (!up) continue;"
    with: "      if (!up || name.endsWith('-lan')) continue;"
