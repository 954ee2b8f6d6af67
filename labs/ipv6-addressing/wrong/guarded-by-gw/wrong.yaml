mistake: gw guards the vault in place of its own firewall, so the workshop gets in.
fails: [vault]
edits:
  - file: vault.startup
    replace: "ip6tables -P INPUT DROP\n"
    with: ""
  - file: gw.startup
    replace: "systemctl start radvd"
    with: "ip6tables -A FORWARD -d 2001:db8:__SITE__:__BLOCK__ff::b -p tcp ! --dport 80 -j DROP\nip6tables -A FORWARD -d 2001:db8:__SITE__:__BLOCK__ff::b -p udp -j DROP\nsystemctl start radvd"
