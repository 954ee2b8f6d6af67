mistake: A symmetric NAT's packets come from a port that alice never sent to.
fails: call
edits:
  - { replace: "type: restricted", with: "type: port-restricted" }
