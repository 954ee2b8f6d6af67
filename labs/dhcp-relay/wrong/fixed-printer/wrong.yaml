mistake: The printer is given its address by hand.
refused: lans staff members printer
edits:
  - { replace: "printer: dhcp", with: "printer: 10.0.1.9" }
