mistake: Only the last AS of the path is checked.
fails: forged
edits:
  - { replace: "_64520(_65001)+$", with: "_65001$" }
