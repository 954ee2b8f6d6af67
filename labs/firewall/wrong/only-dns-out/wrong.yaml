mistake: Most UDP from the office is dropped, since DNS and traceroute are all that seem to need it.
fails: [office]
edits:
  - file: fw.startup
    replace: iptables -A FORWARD -i eth1 -o eth0 -j ACCEPT
    with: |-
      iptables -A FORWARD -i eth1 -o eth0 -p udp --dport 54:33000 -j DROP
      iptables -A FORWARD -i eth1 -o eth0 -j ACCEPT
