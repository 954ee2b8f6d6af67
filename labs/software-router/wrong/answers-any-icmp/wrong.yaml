mistake: Any ICMP message for the router is taken for a ping.
fails: [restraint]
edits:
  - file: router.ts
    replace: " && payload[0] === ECHO_REQUEST"
    with: ""
