mistake: Nothing keeps one provider's routes from the other.
fails: announce
edits:
  - { replace: "{ relation: provider }", with: "{}", all: true }
