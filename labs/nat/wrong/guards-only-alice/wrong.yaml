mistake: The servers are kept from alice, and not from the rest of the office.
fails: office
edits:
  - replace: "- { in: uplink, to: alice, protocol: udp }"
    with: "- { in: uplink, to: alice, protocol: udp }\n        - { to: alice, action: drop }\n        - { in: dmz }\n        - { in: public }"
