mistake: The hall's routers take 105 s to miss each other.
fails: failover
edits:
  - { replace: "{ hello: 2s }", with: "true", all: true }
