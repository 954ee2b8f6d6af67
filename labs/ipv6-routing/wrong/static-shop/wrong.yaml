mistake: Static routes lead to the shop, all by way of north.
fails: [branch-everywhere]
edits:
  - file: east/etc/frr/frr.conf
    replace: " redistribute static\n"
    with: ""
  - file: west/etc/frr/frr.conf
    replace: "hostname west\n"
    with: "hostname west\nipv6 route 2001:db8:__X____Y____Z__:3::/64 2001:db8:__X____Y____Z__::1\n"
  - file: north/etc/frr/frr.conf
    replace: "hostname north\n"
    with: "hostname north\nipv6 route 2001:db8:__X____Y____Z__:3::/64 2001:db8:__X____Y____Z__::4\n"
