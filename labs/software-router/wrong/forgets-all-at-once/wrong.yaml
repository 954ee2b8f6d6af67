mistake: The whole ARP cache is emptied once a minute.
fails: [cache]
edits:
  - file: router.ts
    replace: "until: host.clock.monotonic() + ARP_LIFETIME"
    with: "until: (Math.floor(host.clock.monotonic() / ARP_LIFETIME) + 1) * ARP_LIFETIME"
