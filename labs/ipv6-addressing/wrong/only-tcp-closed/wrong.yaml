mistake: The vault lets in all that is not TCP.
fails: [vault]
edits:
  - file: vault.startup
    replace: "ip6tables -P INPUT DROP\n"
    with: "ip6tables -A INPUT -p tcp ! --dport 80 -j DROP\n"
