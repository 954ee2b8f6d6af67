mistake: Only school's present prefix is accepted.
fails: by-origin
edits:
  - replace: "school: *customer"
    with: "school:\n          import:\n            - { match: { community: \"65000:40\" }, set: { localPref: 40 } }\n            - { match: { prefix: [10.2.0.0/16] }, set: { localPref: 200 } }\n            - { action: reject }"
