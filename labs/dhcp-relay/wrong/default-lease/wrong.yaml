mistake: Twelve hours are enough only in the first four after a renewal.
fails: outage
edits:
  - { replace: "199, lease: 24h, ", with: "199, " }
