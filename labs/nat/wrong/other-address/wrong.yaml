mistake: The gateway is guarded at one of its two public addresses.
fails: strangers
edits:
  - replace: "- { in: uplink, to: alice, protocol: udp }"
    with: "- { in: uplink, to: alice, protocol: udp }\n        - { to: news, action: drop }\n        - { to: 203.0.113.2, action: drop }\n        - { to: 192.168.0.0/16, action: drop }\n      default: accept"
