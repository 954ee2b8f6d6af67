mistake: The values are taken to fit in 32 bits.
fails: spread
edits:
  - file: gossip.js
    replace: "batch: [...debts]"
    with: "batch: [...Uint32Array.from(debts)]"
