mistake: Each VLAN may have `capacity` entries.
fails: apart
edits:
  - file: switch.ts
    replace: "table.size < capacity"
    with: "[...table.keys()].filter((each) => parseInt(each) === parseInt(key)).length < capacity"
