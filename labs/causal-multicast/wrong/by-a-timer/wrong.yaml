mistake: Held messages are looked at every 50 ms, and not when one is delivered.
fails: [chain]
edits:
  - file: causal.ts
    replace: "for (let next = held.find(isNext); next; next = held.find(isNext)) deliver(next);"
    with: "if (isNext(data)) deliver(data);"
  - file: causal.ts
    replace: "  return {\n"
    with: "  host.every(50, () => {\n    for (let next = held.find(isNext); next; next = held.find(isNext)) deliver(next);\n    held = held.filter((each) => isNew(each, delivered));\n    if (held.length === 0) stuck.stop();\n  });\n\n  return {\n"
