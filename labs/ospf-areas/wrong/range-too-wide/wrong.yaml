mistake: The range claims addresses that area 1 does not have.
fails: range
edits:
  - { replace: 10.1.0.0/22, with: 10.1.0.0/16, all: true }
