mistake: All ICMP is let through, unless it comes from the Internet.
fails: [staff, database, lookups]
edits:
  - file: fw.startup
    replace: "# From the DMZ"
    with: iptables -A FORWARD ! -i eth0 -p icmp -j ACCEPT
