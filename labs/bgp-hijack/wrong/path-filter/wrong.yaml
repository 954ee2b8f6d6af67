mistake: Whatever shady originates is believed.
fails: customer-hijack
edits:
  - { replace: "prefix: [100.64.0.0/20 le 24], ", with: "" }
