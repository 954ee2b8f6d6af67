mistake: spare is told nothing, so it is no use in an emergency.
fails: [no-transit, failover]
edits:
  - { replace: '{ set: { community: ["64502:40"] } }', with: "{ action: reject }" }
