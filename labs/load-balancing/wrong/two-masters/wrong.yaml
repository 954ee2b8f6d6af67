mistake: The balancers have different IDs, so each is a master.
fails: [site, one-master]
edits:
  - file: lb2/etc/keepalived/keepalived.conf
    replace: "id 80"
    with: "id 81"
