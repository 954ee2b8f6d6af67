mistake: The bank announces two halves, and mallory goes one bit further.
fails: more-specific
edits:
  - { replace: "198.18.0.0/24, 198.18.1.0/24, 198.18.2.0/24, 198.18.3.0/24", with: "198.18.0.0/23, 198.18.2.0/23" }
