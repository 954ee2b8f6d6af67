mistake: The relay knows nothing of the second server.
fails: spare
edits:
  - { replace: "[dhcp1, dhcp2]", with: "[dhcp1]" }
