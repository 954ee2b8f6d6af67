mistake: The vault lets in all that comes from a link-local address, so the workshop gets in.
fails: [vault]
edits:
  - file: vault.startup
    replace: ip6tables -P INPUT DROP
    with: |-
      ip6tables -P INPUT DROP
      ip6tables -A INPUT -s fe80::/10 -j ACCEPT
