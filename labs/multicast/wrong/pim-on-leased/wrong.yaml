mistake: Multicast is switched on over the carrier's line.
refused: leased pim
edits:
  - { replace: "cost: 30 }, pim: false", with: "cost: 10 }, pim: true" }
