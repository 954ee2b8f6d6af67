mistake: The right server is added to the relay, and the wrong one stays.
fails: wifi
edits:
  - replace: "servers: [10.2.1.53]"
    with: "servers: [10.2.1.20, 10.2.1.53]"
