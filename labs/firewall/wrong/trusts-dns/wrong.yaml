mistake: Whatever comes from port 53 of dns is taken for an answer.
fails: [false-answer]
edits:
  - file: fw.startup
    replace: "# From the DMZ"
    with: iptables -A FORWARD -i eth0 -s 192.0.2.53 -p udp --sport 53 -j ACCEPT
