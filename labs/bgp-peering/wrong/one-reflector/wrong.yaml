mistake: The small routers listen to north alone.
fails: routers
edits:
  - { replace: "{ north: {}, south: {} }", with: "{ north: {} }", all: true }
