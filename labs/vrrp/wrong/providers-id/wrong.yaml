mistake: The outside address has the ID that isp already uses on that LAN.
fails: internet
edits:
  - file: r1/etc/keepalived/keepalived.conf
    replace: "virtual_router_id 10\n"
    with: "virtual_router_id __PROVIDER__\n"
  - file: r2/etc/keepalived/keepalived.conf
    replace: "virtual_router_id 10\n"
    with: "virtual_router_id __PROVIDER__\n"
