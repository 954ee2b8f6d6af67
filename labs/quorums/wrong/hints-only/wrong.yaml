mistake: Hints mend what a replica missed, but not what it lost.
fails: refill
edits:
  - { file: cart.yaml, replace: "antiEntropy: 5s", with: "antiEntropy: off" }
