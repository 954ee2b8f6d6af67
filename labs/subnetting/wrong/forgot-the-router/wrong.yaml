mistake: 14 printers fill a /28, and leave no address for the router.
fails: small
edits:
  - replace: "1.192/27"
    with: "1.192/28"
