mistake: A part of any length is accepted if its path is right.
fails: origin
edits:
  - replace: "[198.18.0.0/22 le 24], asPath"
    with: "[198.18.0.0/22 le 32], asPath"
