mistake: The LSAs for a new neighbour are sent only once.
fails: [all-reliable]
edits:
  - file: router.ts
    replace: "if (!neighbour.owed.has(origin)) offer(neighbour, origin);"
    with: "if (!neighbour.owed.has(origin)) send(iface, database.get(origin)!);"
