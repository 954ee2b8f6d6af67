mistake: The table is full one entry early.
fails: [full]
edits:
  - file: switch.ts
    replace: table.size < capacity
    with: table.size + 1 < capacity
