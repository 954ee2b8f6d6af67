mistake: lb2 translates every source, so the logs lose client's address when it takes over.
fails: [same-shares]
edits:
  - file: lb2.startup
    replace: -s 10.4.0.0/24 -o eth1
    with: -o eth1
