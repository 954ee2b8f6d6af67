mistake: The vault lets in all from the workshop, except to the one port that is in use today.
fails: [vault]
edits:
  - file: vault.startup
    replace: ip6tables -P INPUT DROP
    with: |-
      ip6tables -P INPUT DROP
      ip6tables -A INPUT -p tcp --dport 8080 -j DROP
      ip6tables -A INPUT -s 2001:db8:__SITE__:__BLOCK__ff::/64 -j ACCEPT
