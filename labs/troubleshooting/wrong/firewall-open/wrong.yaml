mistake: The firewall is opened to everything.
fails: wiki
edits:
  - replace: "        - { to: wiki, protocol: tcp, action: drop }\n"
    with: ""
