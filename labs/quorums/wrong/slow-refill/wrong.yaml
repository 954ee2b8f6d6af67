mistake: The replicas compare their data once a minute, which is soon enough only if the disk is lost at a lucky moment.
fails: refill
edits:
  - { file: cart.yaml, replace: "antiEntropy: 5s", with: "antiEntropy: 60s" }
