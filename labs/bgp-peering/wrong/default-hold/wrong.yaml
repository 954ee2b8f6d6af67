mistake: The hold time is left at 90 s.
fails: silence
edits:
  - { replace: "      hold: 9s\n", with: "", all: true }
