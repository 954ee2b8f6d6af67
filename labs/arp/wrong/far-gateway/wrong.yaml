mistake: carol's gateway is the router's address on the other LAN.
fails: carol
edits:
  - replace: "carol: { gateway: 10.0.1.1"
    with: "carol: { gateway: 10.0.2.1"
