mistake: It learns from the destination as well as the source.
fails: [flood, learn]
edits:
  - file: switch.ts
    replace: "learn(keyOf(vlan, source), arrival);"
    with: "learn(keyOf(vlan, source), arrival);\n    if (!table.has(keyOf(vlan, destination))) learn(keyOf(vlan, destination), arrival);"
