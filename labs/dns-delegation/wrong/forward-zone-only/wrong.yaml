mistake: The reverse zone has no second copy.
fails: [secondary, failover]
edits:
  - { replace: ", 100.51.198.in-addr.arpa: ns1", with: "" }
