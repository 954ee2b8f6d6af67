mistake: The path is made longer for spare, which prefers a customer anyway.
fails: inbound
edits:
  - { replace: '{ set: { community: ["64502:40"] } }', with: "{ set: { prepend: 5 } }" }
