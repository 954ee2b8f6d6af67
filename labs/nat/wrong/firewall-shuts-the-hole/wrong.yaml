mistake: To the firewall, friend's packets are no answer, since they come from another port.
fails: call
edits:
  - { replace: "        - { in: uplink, to: alice, protocol: udp }\n", with: "" }
