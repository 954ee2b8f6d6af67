mistake: The call works, but the NAT would pass anyone's packets.
fails: strict
edits:
  - { replace: "type: restricted", with: "type: full-cone" }
