mistake: A ping to fw is allowed by its source address alone.
fails: [forged-in]
edits:
  - file: fw.startup
    replace: -i eth1 -p icmp
    with: -s 10.7.1.0/24 -p icmp
