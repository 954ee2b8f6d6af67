mistake: Nothing is learned from a frame that goes nowhere.
fails: [filter]
edits:
  - file: switch.ts
    replace: "    learn(keyOf(vlan, source), arrival);"
    with: "    if (table.get(keyOf(vlan, destination))?.port !== arrival) learn(keyOf(vlan, source), arrival);"
