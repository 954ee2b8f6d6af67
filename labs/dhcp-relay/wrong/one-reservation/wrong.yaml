mistake: Only the first server knows of the printer.
fails: printer
edits:
  - { replace: "199, lease: 24h, reservations: { printer: 10.0.1.9 }", with: "199, lease: 24h" }
