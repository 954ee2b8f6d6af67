mistake: payroll's address is the broadcast address of a /27.
fails: old-sizes
edits:
  - replace: "7.64/26"
    with: "7.64/27"
