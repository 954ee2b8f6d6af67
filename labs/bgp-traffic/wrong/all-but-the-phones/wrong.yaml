mistake: Each of backup's own prefixes is taken for a cache, except that of today's phones.
fails: [caches]
edits:
  - file: r2/etc/frr/frr.conf
    replace: " match community CACHES"
    with: " match as-path OWN\n match ip address prefix-list NO-PHONES"
  - file: r2/etc/frr/frr.conf
    replace: "bgp community-list standard CACHES permit 64502:__CACHE__"
    with: "bgp as-path access-list OWN permit ^64502$\nip prefix-list NO-PHONES deny 100.64.0.0/24\nip prefix-list NO-PHONES permit any"
