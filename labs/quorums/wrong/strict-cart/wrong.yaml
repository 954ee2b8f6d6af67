mistake: Without stand-ins, a site can write only the keys that it has two copies of.
fails: open
edits:
  - { file: cart.yaml, replace: "hintedHandoff: true", with: "hintedHandoff: false" }
