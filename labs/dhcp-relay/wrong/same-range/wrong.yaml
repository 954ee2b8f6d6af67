mistake: Both servers give out the same addresses.
fails: spare
edits:
  - { replace: "10.0.1.150-", with: "10.0.1.100-" }
