mistake: Only the sender's own entry is tested, which gives FIFO order.
fails: [answer]
edits:
  - { file: causal.ts, replace: "member === sender || vector[member] <= delivered[member]", with: "member in vector" }
