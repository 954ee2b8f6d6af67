mistake: A server may hand out any zone.
fails: bailiwick
edits:
  - file: resolver.ts
    replace: " || !isWithin(child, zone) || !isWithin(name, child)"
    with: ""
