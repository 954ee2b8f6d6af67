mistake: The peer's routes are kept from school.
fails: customers
edits:
  - replace: "school: *customer"
    with: "school:\n          import:\n            - { match: { community: \"65000:40\" }, set: { localPref: 40 } }\n            - { set: { localPref: 200 } }\n          export: [{ match: { asPath: \"^64510_\" }, action: reject }]"
