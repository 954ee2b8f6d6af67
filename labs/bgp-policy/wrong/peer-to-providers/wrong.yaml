mistake: The peer's routes are passed on as if it were a customer.
fails: no-transit
edits:
  - { replace: 'localPref: 150, community: ["65000:1"]', with: "localPref: 150" }
