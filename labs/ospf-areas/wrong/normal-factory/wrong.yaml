mistake: Area 2 is left normal, so that it can redistribute.
fails: nssa
edits:
  - { replace: "type: nssa", with: "type: normal", all: true }
