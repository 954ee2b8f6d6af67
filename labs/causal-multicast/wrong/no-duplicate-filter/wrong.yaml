mistake: A message from its own sender is taken to be new, since TCP repeats nothing.
fails: [late]
edits:
  - file: causal.ts
    replace: "      if (packet.type === 'data') return arrive(packet);"
    with: |2-
            if (packet.type === 'data' && from === packet.sender && !isNew(packet, delivered)) return host.emit('deliver', packet.message);
            if (packet.type === 'data') return arrive(packet);
