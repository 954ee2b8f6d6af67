mistake: A forged origin is refused only when mallory's number is in the path.
fails: forged
edits:
  - replace: "- { match: { prefix: [198.18.0.0/22 le 24], asPath: \"_64520(_65001)+$\" } }"
    with: "- { match: { prefix: [198.18.0.0/22 le 32], asPath: \"_64666_\" }, action: reject }\n            - { match: { prefix: [198.18.0.0/22 le 24], asPath: \"_65001$\" } }"
