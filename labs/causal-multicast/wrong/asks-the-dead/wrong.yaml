mistake: A member that is asked sends only its own messages again.
fails: [orphan]
edits:
  - { file: causal.ts, replace: "if (isNew(data, packet.have))", with: "if (data.sender === host.name && isNew(data, packet.have))" }
